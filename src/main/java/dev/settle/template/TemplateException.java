package dev.settle.template;

/** A template is wrong, or does not fit its data. The message gives line and column, and never a value of the data. */
public final class TemplateException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TemplateException(String source, int offset, String problem) {
        super(position(source, offset) + ": " + problem);
    }

    private static String position(String source, int offset) {
        long line = 1 + source.chars().limit(offset).filter(c -> c == '\n').count();
        return "line " + line + ", column " + (offset - source.lastIndexOf('\n', offset - 1));
    }
}
