package dev.settle.template;

/** A template is wrong, or does not fit its data. The message gives line and column, and never a value of the data. */
public final class TemplateException extends RuntimeException {
    static final String OUT_OF_RANGE = "the index is out of range";

    private static final long serialVersionUID = 1L;

    private final String problem;

    TemplateException(String source, int offset, String problem) {
        super(position(source, offset) + ": " + problem);
        this.problem = problem;
    }

    /** Whether a longer list or string would have done, so that failing on a sample proves nothing. */
    public boolean isOutOfRange() {
        return problem.endsWith(OUT_OF_RANGE);
    }

    private static String position(String source, int offset) {
        long line = 1 + source.chars().limit(offset).filter(c -> c == '\n').count();
        return "line " + line + ", column " + (offset - source.lastIndexOf('\n', offset - 1));
    }
}
