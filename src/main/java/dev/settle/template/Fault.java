package dev.settle.template;

/** A problem found where its place in the template is not known. Whoever knows the place adds it. */
final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Fault(String problem) {
        super(problem, null, false, false);
    }

    TemplateException at(String source, int offset) {
        return new TemplateException(source, offset, String.valueOf(getMessage()));
    }
}
