package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A parsed Go template. It can read nothing but the data that it is given, and is safe to share between threads.
 *
 * <p>In the data a JSON object is a Go struct, so reading a field that it lacks is an error, and JSON null is a nil
 * pointer. {@link Values} makes the Go types that JSON cannot tell apart, such as maps and times.
 */
public final class Template {
    /** The longest template, in characters. */
    public static final int MAX_SOURCE = 256 * 1024;
    /** The longest output, and the longest text along the way, in characters. */
    public static final int MAX_OUTPUT = 1024 * 1024;
    /** How deep blocks and parentheses may nest. */
    public static final int MAX_DEPTH = 50;
    /** The most work in one rendering. A step is one action, one turn of a loop, or 16 characters handled. */
    public static final int MAX_STEPS = 1_000_000;

    private final String source;
    private final List<Node> body;
    private final int variables;

    Template(String source, List<Node> body, int variables) {
        this.source = source;
        this.body = body;
        this.variables = variables;
    }

    /** @throws TemplateException if the text is not a template, or uses a construct or function that is not ours */
    public static Template parse(String text) {
        if (text.length() > MAX_SOURCE) {
            throw new TemplateException(text, 0, "a template may be at most " + MAX_SOURCE / 1024 + " KiB long");
        }
        return new Parser(text).template();
    }

    /** @throws TemplateException if the template does not fit the data, or passes a limit */
    public String render(JsonNode data) {
        return render(data, MAX_STEPS);
    }

    /** With a lower limit, for whoever renders many templates at a time. */
    public String render(JsonNode data, int steps) {
        return new Renderer(source, variables, data, new Budget(steps)).render(body);
    }

    /**
     * Looks for fields that do not exist, in every branch, whether or not this data would take it.
     *
     * @param sample has every field. The first entry of a list or map stands for all; nothing is known of what is
     *     below a null or in an empty one
     * @throws TemplateException for the first such field
     */
    public void check(JsonNode sample) {
        new Checker(source, variables, sample).check(body, sample);
    }
}
