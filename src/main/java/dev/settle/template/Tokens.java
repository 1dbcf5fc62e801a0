package dev.settle.template;

import dev.settle.template.Token.Sort;
import java.util.List;

/** The parsers' place in a template, and how deep they are. */
final class Tokens {
    private final String source;
    private final List<Token> tokens;
    private int at;
    private int depth;

    Tokens(String source) {
        this.source = source;
        this.tokens = new Lexer(source).tokens();
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    Token next() {
        Token token = peek();
        at++;
        return token;
    }

    void skip(int count) {
        at += count;
    }

    /** Moves past the sign, if it is next. */
    boolean takes(String sign) {
        boolean found = peek().isSign(sign);
        skip(found ? 1 : 0);
        return found;
    }

    void expectClose() {
        Token token = next();
        if (token.sort() != Sort.CLOSE) {
            throw unexpected(token, "}}");
        }
    }

    void descend(Token opening) {
        if (++depth > Template.MAX_DEPTH) {
            throw error(opening, "nested more than " + Template.MAX_DEPTH + " deep");
        }
    }

    void ascend() {
        depth--;
    }

    TemplateException unexpected(Token found, String expected) {
        return error(
                found,
                "expected " + expected + " but found " + (found.sort() == Sort.STRING ? "a string" : found.text()));
    }

    TemplateException error(Token token, String problem) {
        return new TemplateException(source, token.offset(), problem);
    }
}
