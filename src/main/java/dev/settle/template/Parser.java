package dev.settle.template;

import dev.settle.template.Node.Pipeline;
import dev.settle.template.Token.Sort;
import java.util.ArrayList;
import java.util.List;

/** Parses a template's blocks. */
final class Parser {
    private final String source;
    private final Tokens in;
    private final Scopes scopes = new Scopes();
    private final PipelineParser pipelines;
    private int loops;

    Parser(String source) {
        this.source = source;
        this.in = new Tokens(source);
        this.pipelines = new PipelineParser(in, scopes);
    }

    Template template() {
        List<Node> body = body();
        if (in.peek().sort() != Sort.END) {
            throw in.error(in.peek(1), "this " + in.peek(1).text() + " belongs to no if, with or range");
        }
        return new Template(source, body, scopes.slots());
    }

    /** Up to the next {@code else} or {@code end}, or the end of the text. */
    private List<Node> body() {
        List<Node> nodes = new ArrayList<>();
        while (in.peek().sort() != Sort.END && !isAt("end") && !isAt("else")) {
            Token token = in.next();
            nodes.add(token.sort() == Sort.TEXT ? new Node.Text(token.offset(), token.text()) : action());
        }
        return nodes;
    }

    private boolean isAt(String keyword) {
        return in.peek().sort() == Sort.OPEN && in.peek(1).isWord(keyword);
    }

    private Node action() {
        Token first = in.peek();
        return switch (first.sort() == Sort.WORD ? first.text() : "") {
            case "if", "with", "range" -> block(in.next());
            case "break", "continue" -> jump(in.next());
            case "define", "template", "block" ->
                throw in.error(first, first.text() + " is not supported: a template cannot name or call others");
            default -> new Node.Action(first.offset(), closed(pipelines.assignment(1)));
        };
    }

    private Node jump(Token keyword) {
        if (loops == 0) {
            throw in.error(keyword, keyword.text() + " is outside a range");
        }
        return closed(new Node.Jump(keyword.offset(), keyword.isWord("break")));
    }

    private Node block(Token keyword) {
        boolean loop = keyword.isWord("range");
        in.descend(keyword);
        scopes.open();
        Pipeline head = closed(pipelines.assignment(loop ? 2 : 1));
        loops += loop ? 1 : 0;
        List<Node> then = scopedBody();
        loops -= loop ? 1 : 0;
        List<Node> otherwise = otherwise(keyword);
        scopes.close();
        in.ascend();
        return loop
                ? new Node.Range(keyword.offset(), head, then, otherwise)
                : new Node.Branch(keyword.offset(), keyword.isWord("with"), head, then, otherwise);
    }

    /** The rest of a block, with its {@code end}. */
    private List<Node> otherwise(Token keyword) {
        List<Node> nodes = List.of();
        if (isAt("else")) {
            in.skip(2);
            if (!keyword.isWord("range") && in.peek().isWord(keyword.text())) {
                // "else if" opens a block that shares this one's end.
                return List.of(block(in.next()));
            }
            in.expectClose();
            nodes = scopedBody();
        }
        if (!isAt("end")) {
            throw in.error(keyword, "this " + keyword.text() + (isAt("else") ? " has a second else" : " has no end"));
        }
        in.skip(2);
        return closed(nodes);
    }

    private List<Node> scopedBody() {
        scopes.open();
        List<Node> nodes = body();
        scopes.close();
        return nodes;
    }

    private <T> T closed(T parsed) {
        in.expectClose();
        return parsed;
    }
}
