package dev.settle.template;

/**
 * A word of a template.
 *
 * @param text for a string, its value
 * @param spaced whether white space comes before it: {@code .A.B} is one value and {@code .A .B} is two
 */
record Token(Sort sort, String text, int offset, boolean spaced) {
    enum Sort {
        TEXT,
        OPEN,
        CLOSE,
        FIELD,
        DOT,
        VARIABLE,
        WORD,
        STRING,
        NUMBER,
        SIGN,
        END
    }

    boolean isSign(String sign) {
        return sort == Sort.SIGN && text.equals(sign);
    }

    boolean isWord(String word) {
        return sort == Sort.WORD && text.equals(word);
    }
}
