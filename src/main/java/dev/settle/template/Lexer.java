package dev.settle.template;

import dev.settle.template.Token.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a template into tokens. Comments and the white space beside trim markers are dropped here. */
final class Lexer {
    private static final Pattern TOKEN = Pattern.compile("(?<NUMBER>[-+]?\\.?\\d(?:[eE][-+]|[\\w.]){0,40}+)"
            + "|(?<FIELD>\\.[\\p{L}_][\\p{L}\\p{Nd}_]*+)"
            + "|(?<DOT>\\.)"
            + "|(?<VARIABLE>\\$[\\p{L}\\p{Nd}_]*+)"
            + "|(?<WORD>[\\p{L}_][\\p{L}\\p{Nd}_]*+)"
            + "|(?<SIGN>:=|[=|(),])");
    private static final List<Sort> MATCHED =
            List.of(Sort.NUMBER, Sort.FIELD, Sort.DOT, Sort.VARIABLE, Sort.WORD, Sort.SIGN);

    private final String source;
    private final Matcher matcher;
    private final List<Token> tokens = new ArrayList<>();
    private int at;

    Lexer(String source) {
        this.source = source;
        this.matcher = TOKEN.matcher(source);
    }

    List<Token> tokens() {
        for (int open = source.indexOf("{{"); open >= 0; open = source.indexOf("{{", at)) {
            boolean trims = source.startsWith("-", open + 2) && isSpace(open + 3);
            int end = open;
            while (trims && end > at && isSpace(end - 1)) {
                end--;
            }
            text(end);
            at = open + (trims ? 4 : 2);
            if (source.startsWith("/*", at)) {
                comment(open);
            } else {
                action(open);
            }
        }
        text(source.length());
        tokens.add(new Token(Sort.END, "the end of the template", source.length(), false));
        return tokens;
    }

    private void text(int end) {
        if (end > at) {
            tokens.add(new Token(Sort.TEXT, source.substring(at, end), at, false));
        }
    }

    private void comment(int open) {
        int end = source.indexOf("*/", at + 2);
        at = end + 2;
        if (end < 0 || !closes()) {
            throw new TemplateException(source, open, "this comment does not end with */}}");
        }
    }

    private void action(int open) {
        tokens.add(new Token(Sort.OPEN, "{{", open, false));
        int last = at;
        while (!closes()) {
            if (at >= source.length()) {
                throw new TemplateException(source, open, "this action has no closing }}");
            } else if (isSpace(at)) {
                at++;
            } else {
                tokens.add(token(isSpace(at - 1)));
            }
            last = at;
        }
        tokens.add(new Token(Sort.CLOSE, "}}", last, false));
    }

    private boolean closes() {
        if (isSpace(at) && source.startsWith("-}}", at + 1)) {
            at += 4;
            while (isSpace(at)) {
                at++;
            }
            return true;
        } else if (source.startsWith("}}", at)) {
            at += 2;
            return true;
        }
        return false;
    }

    private Token token(boolean spaced) {
        int start = at;
        char first = source.charAt(at);
        if (first == '"' || first == '`') {
            return new Token(Sort.STRING, string(first), start, spaced);
        } else if (matcher.region(at, source.length()).lookingAt()) {
            at = matcher.end();
            for (Sort sort : MATCHED) {
                if (matcher.start(sort.name()) >= 0) {
                    return new Token(sort, matcher.group(), start, spaced);
                }
            }
        }
        String found = Character.toString(source.codePointAt(start));
        throw new TemplateException(
                source,
                start,
                first == '\''
                        ? "character constants are not supported; text goes in double quotes"
                        : "unexpected " + GoText.quote(found) + " in an action");
    }

    private String string(char quote) {
        int start = at++;
        while (at < source.length() && source.charAt(at) != quote && (quote == '`' || source.charAt(at) != '\n')) {
            at += quote == '"' && source.charAt(at) == '\\' ? 2 : 1;
        }
        if (at >= source.length() || source.charAt(at) != quote) {
            throw new TemplateException(source, start, "this string has no closing quote");
        }
        String inside = source.substring(start + 1, at++);
        try {
            return quote == '`' ? inside.replace("\r", "") : GoText.unescape(inside);
        } catch (Fault fault) {
            throw fault.at(source, start);
        }
    }

    private boolean isSpace(int offset) {
        return offset < source.length() && " \t\r\n".indexOf(source.charAt(offset)) >= 0;
    }
}
