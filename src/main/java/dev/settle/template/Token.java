package dev.settle.template;

/**
 * A word of a template.
 *
 * @param text for a string, its value
 * @param spaced whether white space comes before it: {@code .A.B} is one value and {@code .A .B} is two
 */
record Token(Type type, String text, int offset, boolean spaced) {
    enum Type { TEXT, OPEN, CLOSE, FIELD, DOT, VARIABLE, WORD, STRING, NUMBER, SIGN, END }

    boolean isSign(String sign) {
        return type == Type.SIGN && text.equals(sign);
    }

    boolean isWord(String word) {
        return type == Type.WORD && text.equals(word);
    }
}
