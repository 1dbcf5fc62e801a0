package dev.settle.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Every function that a template may call: Go's own, Testkube's, and a few of Sprig's. None reaches outside. */
final class Functions {
    private static final int MANY = Integer.MAX_VALUE;
    private static final Map<String, Function> ALL = new TreeMap<>();

    interface Body<T> {
        T apply(Arguments arguments);
    }

    record Function(String name, int least, int most, Body<JsonNode> body) {
        /** Whether this argument is the answer, so that those after it are not evaluated. */
        boolean stopsAt(JsonNode argument) {
            return name.equals(Values.isTrue(argument) ? "or" : "and");
        }

        String arity() {
            String count = least == most ? "" + least : most == MANY ? "at least " + least : least + " to " + most;
            return count + (count.endsWith("1") ? " argument" : " arguments");
        }
    }

    static {
        add("and", 1, MANY, in -> in.get(in.all().size() - 1));
        add("or", 1, MANY, in -> in.get(in.all().size() - 1));
        test("not", 1, 1, in -> !Values.isTrue(in.get(0)));
        test("eq", 2, MANY, in -> in.rest().stream().anyMatch(other -> equal(in.get(0), other)));
        test("ne", 2, 2, in -> !equal(in.get(0), in.get(1)));
        order("lt", sign -> sign < 0);
        order("le", sign -> sign <= 0);
        order("gt", sign -> sign > 0);
        order("ge", sign -> sign >= 0);
        add("len", 1, 1, in -> IntNode.valueOf(length(in.get(0))));
        add("index", 1, MANY, in -> in.rest().stream().reduce(in.get(0), Functions::index));
        add("slice", 1, 3, Functions::slice);
        text("print", 0, MANY, in -> Printing.print(in.all()));
        text("println", 0, MANY, in -> Printing.println(in.all()));
        text("printf", 1, MANY, in -> Printing.printf(in.string(0), in.rest()));
        text("html", 1, MANY, in -> GoText.html(Printing.shown(in.all())));
        text("js", 1, MANY, in -> GoText.js(Printing.shown(in.all())));
        text("urlquery", 1, MANY, in -> GoText.urlQuery(Printing.shown(in.all())));

        for (String name : new String[] {
            "tostr", "executionstatustostring", "testsuiteexecutionstatustostring", "testworkflowstatustostring"
        }) {
            text(name, 1, 1, in -> Values.isNil(in.get(0)) ? "" : Values.text(in.get(0)));
        }
        add("credential", 1, 1, Functions::credential);

        text("toJson", 1, 1, in -> GoText.json(Values.json(in.get(0))));
        text("quote", 1, MANY, in -> Printing.quote(in.all()));
        add(
                "default",
                1,
                2,
                in -> in.rest().stream().filter(Values::isTrue).findFirst().orElse(in.get(0)));
        text("upper", 1, 1, in -> in.string(0).toUpperCase(Locale.ROOT));
        text("lower", 1, 1, in -> in.string(0).toLowerCase(Locale.ROOT));
        text("trunc", 2, 2, Functions::trunc);
        text("replace", 3, 3, Functions::replace);
        text(
                "b64enc",
                1,
                1,
                in -> Base64.getEncoder().encodeToString(in.string(0).getBytes(UTF_8)));
    }

    private Functions() {}

    static Optional<Function> named(String name) {
        return Optional.ofNullable(ALL.get(name));
    }

    static String names() {
        return String.join(", ", ALL.keySet());
    }

    private static void add(String name, int least, int most, Body<JsonNode> body) {
        ALL.put(name, new Function(name, least, most, body));
    }

    private static void text(String name, int least, int most, Body<String> body) {
        add(name, least, most, in -> TextNode.valueOf(body.apply(in)));
    }

    private static void test(String name, int least, int most, Predicate<Arguments> holds) {
        add(name, least, most, in -> BooleanNode.valueOf(holds.test(in)));
    }

    private static void order(String name, IntPredicate holds) {
        test(name, 2, 2, in -> holds.test(compare(in.get(0), in.get(1))));
    }

    private static boolean equal(JsonNode left, JsonNode right) {
        if (Values.isNil(left) || Values.isNil(right)) {
            return Values.isNil(left) && Values.isNil(right);
        }
        return (left.isBoolean() && right.isBoolean()) ? left.equals(right) : compare(left, right) == 0;
    }

    private static int compare(JsonNode left, JsonNode right) {
        if (left.isNumber() && right.isNumber()) {
            return left.decimalValue().compareTo(right.decimalValue());
        } else if (left.isTextual() && right.isTextual()) {
            return Arrays.compareUnsigned(bytes(left), bytes(right));
        }
        throw new Fault("cannot compare " + Values.kind(left) + " with " + Values.kind(right));
    }

    /** Go measures and cuts strings in bytes. */
    private static byte[] bytes(JsonNode text) {
        return text.textValue().getBytes(UTF_8);
    }

    private static int length(JsonNode value) {
        if (value.isTextual()) {
            return bytes(value).length;
        } else if (value.isArray() || Values.isMap(value)) {
            return Values.content(value).size();
        }
        throw new Fault(Values.kind(value) + " has no length");
    }

    private static JsonNode index(JsonNode value, JsonNode key) {
        JsonNode content = Values.content(value);
        if (content.isObject() && key.isTextual()) {
            return content.has(key.textValue()) ? content.path(key.textValue()) : Values.zero(value);
        } else if (!value.isArray() || !key.isIntegralNumber()) {
            throw new Fault("cannot index " + Values.kind(value) + " with " + Values.kind(key));
        } else if (key.longValue() < 0 || key.longValue() >= value.size()) {
            throw new Fault(TemplateException.OUT_OF_RANGE);
        }
        return value.path(key.intValue());
    }

    private static JsonNode slice(Arguments in) {
        JsonNode value = in.get(0);
        if (!value.isTextual() && !value.isArray()) {
            throw new Fault("cannot slice " + Values.kind(value));
        }
        long from = in.all().size() > 1 ? in.integer(1) : 0;
        long to = in.all().size() > 2 ? in.integer(2) : length(value);
        if (from < 0 || from > to || to > length(value)) {
            throw new Fault(TemplateException.OUT_OF_RANGE);
        } else if (value.isTextual()) {
            return TextNode.valueOf(new String(bytes(value), (int) from, (int) (to - from), UTF_8));
        }
        in.budget().handle(to - from);
        return JsonNodeFactory.instance
                .arrayNode()
                .addAll(IntStream.range((int) from, (int) to)
                        .mapToObj(value::path)
                        .toList());
    }

    /** Testkube keeps credentials in its commercial control plane. Here they are entries of {@code .Config}. */
    private static JsonNode credential(Arguments in) {
        JsonNode value =
                Values.content(Values.content(in.root()).path("Config")).path(in.string(0));
        if (value.isMissingNode()) {
            throw new Fault("config has no entry of that name; add one that names a Secret");
        }
        return value;
    }

    /** A negative count keeps the end. */
    private static String trunc(Arguments in) {
        byte[] text = in.string(1).getBytes(UTF_8);
        int count = (int) Math.max(-text.length, Math.min(text.length, in.integer(0)));
        return new String(text, count < 0 ? text.length + count : 0, Math.abs(count), UTF_8);
    }

    private static String replace(Arguments in) {
        String old = in.string(0);
        String replacement = in.string(1);
        String text = in.string(2);
        // A search can take the product of the two lengths.
        in.budget().handle((long) old.length() * text.length() / 16);
        long matches = old.isEmpty()
                ? text.length() + 1L
                : (text.length() - text.replace(old, "").length()) / old.length();
        Budget.allow(text.length() + matches * (replacement.length() - old.length()));
        return text.replace(old, replacement);
    }
}
