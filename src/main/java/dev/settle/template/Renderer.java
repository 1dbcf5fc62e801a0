package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.template.Node.Pipeline;
import dev.settle.template.Node.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One rendering of a template. */
final class Renderer {
    private enum Flow {
        ON,
        CONTINUE,
        BREAK
    }

    private final String source;
    private final JsonNode root;
    private final JsonNode[] slots;
    private final Budget budget;
    private final StringBuilder out = new StringBuilder();

    Renderer(String source, int variables, JsonNode root, Budget budget) {
        this.source = source;
        this.root = root;
        this.budget = budget;
        this.slots = new JsonNode[variables];
        slots[0] = root;
    }

    String render(List<Node> body) {
        run(body, root);
        return out.toString();
    }

    private Flow run(List<Node> nodes, JsonNode dot) {
        for (Node node : nodes) {
            try {
                budget.step();
                Flow flow = run(node, dot);
                if (flow != Flow.ON) {
                    return flow;
                }
            } catch (Fault fault) {
                throw fault.at(source, node.offset());
            }
        }
        return Flow.ON;
    }

    private Flow run(Node node, JsonNode dot) {
        if (node instanceof Node.Text text) {
            Budget.append(out, text.text());
        } else if (node instanceof Node.Action action) {
            JsonNode value = value(action.pipeline(), dot);
            if (action.pipeline().slots().isEmpty()) {
                Budget.append(out, Printing.shown(List.of(value)));
            }
        } else if (node instanceof Node.Branch branch) {
            JsonNode value = value(branch.test(), dot);
            return Values.isTrue(value)
                    ? run(branch.then(), branch.movesDot() ? value : dot)
                    : run(branch.otherwise(), dot);
        } else if (node instanceof Node.Range range) {
            return loop(range, dot);
        } else if (node instanceof Node.Jump jump) {
            return jump.breaks() ? Flow.BREAK : Flow.CONTINUE;
        }
        return Flow.ON;
    }

    private Flow loop(Node.Range range, JsonNode dot) {
        List<Map.Entry<JsonNode, JsonNode>> entries = Values.entries(value(range.over(), dot));
        List<Integer> variables = range.over().slots();
        entries.forEach(entry -> budget.step());
        for (Map.Entry<JsonNode, JsonNode> entry : entries) {
            for (int i = 0; i < variables.size(); i++) {
                slots[variables.get(i)] = i == variables.size() - 1 ? entry.getValue() : entry.getKey();
            }
            if (run(range.body(), entry.getValue()) == Flow.BREAK) {
                break;
            }
        }
        return entries.isEmpty() ? run(range.otherwise(), dot) : Flow.ON;
    }

    private JsonNode value(Term term, JsonNode dot) {
        budget.step();
        if (term instanceof Node.Literal literal) {
            return literal.value();
        } else if (term instanceof Node.Variable variable) {
            return slots[variable.slot()];
        } else if (term instanceof Node.Fields fields) {
            return fields(value(fields.of(), dot), fields.names());
        } else if (term instanceof Node.Call call) {
            return call(call, dot, null);
        } else if (term instanceof Pipeline pipeline) {
            return pipeline(pipeline, dot);
        }
        return dot;
    }

    private JsonNode pipeline(Pipeline pipeline, JsonNode dot) {
        JsonNode value = value(pipeline.stages().get(0), dot);
        for (Term stage : pipeline.stages().subList(1, pipeline.stages().size())) {
            value = call((Node.Call) stage, dot, value);
        }
        for (int slot : pipeline.slots()) {
            slots[slot] = value;
        }
        return value;
    }

    private JsonNode fields(JsonNode start, List<Token> names) {
        JsonNode value = start;
        String owner = "the value";
        for (Token name : names) {
            try {
                budget.step();
                value = Values.field(value, owner, name.text().substring(1));
                owner = name.text();
            } catch (Fault fault) {
                throw fault.at(source, name.offset());
            }
        }
        return value;
    }

    private JsonNode call(Node.Call call, JsonNode dot, @Nullable JsonNode piped) {
        List<JsonNode> arguments = new ArrayList<>();
        for (Term argument : call.arguments()) {
            JsonNode value = value(argument, dot);
            if (call.function().stopsAt(value)) {
                return value;
            }
            arguments.add(value);
        }
        if (piped != null) {
            arguments.add(piped);
        }
        try {
            arguments.forEach(this::charge);
            JsonNode result = call.function().body().apply(new Arguments(arguments, root, budget));
            charge(result);
            return result;
        } catch (Fault fault) {
            throw new TemplateException(source, call.offset(), call.function().name() + ": " + fault.getMessage());
        }
    }

    private void charge(JsonNode value) {
        int length = value.isTextual() ? value.textValue().length() : 0;
        Budget.allow(length);
        budget.handle(length);
    }
}
