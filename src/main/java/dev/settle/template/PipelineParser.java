package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.settle.template.Node.Pipeline;
import dev.settle.template.Node.Term;
import dev.settle.template.Token.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses what is inside an action. */
final class PipelineParser {
    private static final Set<String> CONSTANTS = Set.of("true", "false", "nil");

    private final Tokens in;
    private final Scopes scopes;

    PipelineParser(Tokens in, Scopes scopes) {
        this.in = in;
        this.scopes = scopes;
    }

    /** A pipeline that may begin by setting up to this many variables. */
    Pipeline assignment(int most) {
        List<Token> names = new ArrayList<>();
        if (most > 1 && in.peek().sort() == Sort.VARIABLE && in.peek(1).isSign(",") && isAssignment(2)) {
            names.add(in.next());
            in.skip(1);
        }
        if (!isAssignment(0)) {
            return new Pipeline(List.of(), false, stages());
        }
        names.add(in.next());
        boolean declares = in.next().isSign(":=");
        List<Term> stages = stages();
        List<Integer> slots = new ArrayList<>();
        names.forEach(name -> slots.add(declares ? scopes.declare(name.text()) : slot(name)));
        return new Pipeline(slots, declares, stages);
    }

    private boolean isAssignment(int ahead) {
        Token sign = in.peek(ahead + 1);
        return in.peek(ahead).sort() == Sort.VARIABLE && (sign.isSign(":=") || sign.isSign("="));
    }

    private List<Term> stages() {
        List<Term> stages = new ArrayList<>();
        do {
            stages.add(stage(!stages.isEmpty()));
        } while (in.takes("|"));
        return stages;
    }

    private Term stage(boolean piped) {
        Token first = in.peek();
        if (first.sort() == Sort.WORD && !CONSTANTS.contains(first.text())) {
            return call(in.next(), piped);
        } else if (piped) {
            throw in.unexpected(first, "a function after |");
        }
        Term value = operand();
        if (hasOperand()) {
            throw in.error(first, "only a function takes arguments; methods are not supported");
        }
        return value;
    }

    private Term call(Token name, boolean piped) {
        Functions.Function function = function(name);
        List<Term> arguments = new ArrayList<>();
        while (hasOperand()) {
            // Testkube's manifests write credential("name"), which Go itself would refuse.
            if (!in.peek().spaced() && !(name.isWord("credential") && in.peek().isSign("("))) {
                throw in.unexpected(in.peek(), "a space");
            }
            arguments.add(operand());
        }
        return counted(name, function, arguments, piped);
    }

    private Functions.Function function(Token name) {
        return Functions.named(name.text())
                .orElseThrow(() -> in.error(
                        name, "the function " + name.text() + " is not supported; these are: " + Functions.names()));
    }

    private Term counted(Token name, Functions.Function function, List<Term> arguments, boolean piped) {
        int count = arguments.size() + (piped ? 1 : 0);
        if (count < function.least() || count > function.most()) {
            throw in.error(name, name.text() + " takes " + function.arity() + ", and has " + count);
        }
        return new Node.Call(name.offset(), function, arguments);
    }

    private boolean hasOperand() {
        Token next = in.peek();
        return next.sort() != Sort.CLOSE && (next.sort() != Sort.SIGN || next.isSign("("));
    }

    private Term operand() {
        Token first = in.next();
        List<Token> names = new ArrayList<>();
        Term term = switch (first.sort()) {
            case FIELD -> {
                names.add(first);
                yield new Node.Dot();
            }
            case DOT -> new Node.Dot();
            case VARIABLE -> new Node.Variable(slot(first));
            case STRING -> new Node.Literal(TextNode.valueOf(first.text()));
            case NUMBER -> new Node.Literal(number(first));
            case WORD -> word(first);
            default -> parenthesised(first);
        };
        boolean hasFields = first.sort() != Sort.DOT && !(term instanceof Node.Literal);
        while (hasFields && in.peek().sort() == Sort.FIELD && !in.peek().spaced()) {
            names.add(in.next());
        }
        return names.isEmpty() ? term : new Node.Fields(term, names);
    }

    private Term word(Token word) {
        return switch (word.text()) {
            case "true", "false" -> new Node.Literal(BooleanNode.valueOf(word.isWord("true")));
            case "nil" -> new Node.Literal(MissingNode.getInstance());
            default -> counted(word, function(word), List.of(), false);
        };
    }

    private Term parenthesised(Token opening) {
        if (!opening.isSign("(")) {
            throw in.unexpected(opening, "a value");
        }
        in.descend(opening);
        Pipeline inner = new Pipeline(List.of(), false, stages());
        if (!in.takes(")")) {
            throw in.unexpected(in.peek(), ")");
        }
        in.ascend();
        return inner;
    }

    private int slot(Token variable) {
        return scopes.find(variable.text())
                .orElseThrow(() -> in.error(variable, "the variable " + variable.text() + " is not declared here"));
    }

    private JsonNode number(Token token) {
        String digits = token.text().replace("_", "");
        try {
            if (!digits.matches("[-+]?\\d*(\\.\\d*|(\\.\\d*)?[eE][-+]?\\d+)")) {
                return LongNode.valueOf(Long.decode(digits));
            } else if (Double.isFinite(Double.parseDouble(digits))) {
                return DoubleNode.valueOf(Double.parseDouble(digits));
            }
        } catch (NumberFormatException e) {
            throw in.error(token, token.text() + " is not a number");
        }
        throw in.error(token, token.text() + " is too large");
    }
}
