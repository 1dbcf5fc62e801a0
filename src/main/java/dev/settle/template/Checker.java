package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.settle.template.Node.Pipeline;
import dev.settle.template.Node.Term;
import java.util.Arrays;
import java.util.List;

/** Follows a sample through every branch of a template once, to find fields that cannot exist. */
final class Checker {
    private static final JsonNode UNKNOWN = MissingNode.getInstance();

    private final String source;
    private final JsonNode[] slots;

    Checker(String source, int variables, JsonNode sample) {
        this.source = source;
        this.slots = new JsonNode[variables];
        Arrays.fill(slots, UNKNOWN);
        slots[0] = sample;
    }

    void check(List<Node> nodes, JsonNode dot) {
        for (Node node : nodes) {
            if (node instanceof Node.Action action) {
                bind(action.pipeline(), sample(action.pipeline(), dot));
            } else if (node instanceof Node.Branch branch) {
                JsonNode value = sample(branch.test(), dot);
                bind(branch.test(), value);
                check(branch.then(), branch.movesDot() ? value : dot);
                check(branch.otherwise(), dot);
            } else if (node instanceof Node.Range range) {
                JsonNode element = Values.anyElement(sample(range.over(), dot));
                bind(range.over(), element);
                check(range.body(), element);
                check(range.otherwise(), dot);
            }
        }
    }

    /** A variable that is set again may hold anything from then on. */
    private void bind(Pipeline pipeline, JsonNode value) {
        List<Integer> variables = pipeline.slots();
        if (!variables.isEmpty()) {
            slots[variables.get(variables.size() - 1)] = pipeline.declares() ? value : UNKNOWN;
        }
    }

    private JsonNode sample(Term term, JsonNode dot) {
        if (term instanceof Node.Dot) {
            return dot;
        } else if (term instanceof Node.Variable variable) {
            return slots[variable.slot()];
        } else if (term instanceof Node.Fields fields) {
            return fields(sample(fields.of(), dot), fields.names());
        } else if (term instanceof Pipeline pipeline) {
            return last(pipeline.stages(), dot);
        } else if (term instanceof Node.Call call) {
            List<JsonNode> arguments = call.arguments().stream()
                    .map(argument -> sample(argument, dot))
                    .toList();
            if (call.function().name().equals("index") && arguments.size() == 2) {
                return Values.anyElement(arguments.get(0));
            }
        }
        return UNKNOWN;
    }

    private JsonNode last(List<Term> stages, JsonNode dot) {
        List<JsonNode> values = stages.stream().map(stage -> sample(stage, dot)).toList();
        return values.size() == 1 ? values.get(0) : UNKNOWN;
    }

    private JsonNode fields(JsonNode start, List<Token> names) {
        JsonNode value = start;
        String owner = "the value";
        for (Token name : names) {
            try {
                if (value.isNull() || Values.isMap(value)) {
                    value = Values.anyElement(value);
                } else {
                    value = Values.field(value, owner, name.text().substring(1));
                }
                owner = name.text();
            } catch (Fault fault) {
                throw fault.at(source, name.offset());
            }
        }
        return value;
    }
}
