package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Go's {@code fmt}. Where Go would print {@code %!d(string=x)} into the output, this fails instead. */
final class Printing {
    private static final Pattern VERB =
            Pattern.compile("%([-+0]{0,3})(\\d{0,3})(?:\\.(\\d{1,3}))?(.?)", Pattern.DOTALL);

    private Printing() {}

    /** A space goes between two values if neither is a string. */
    static String print(List<JsonNode> values) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            boolean apart =
                    i > 0 && !values.get(i).isTextual() && !values.get(i - 1).isTextual();
            Budget.append(out, (apart ? " " : "") + Values.text(values.get(i)));
        }
        return out.toString();
    }

    /** As an action prints them. */
    static String shown(List<JsonNode> values) {
        return print(values.stream()
                .map(value -> value.isMissingNode() ? TextNode.valueOf("<no value>") : value)
                .toList());
    }

    static String println(List<JsonNode> values) {
        return spaced(values.stream().map(Values::text).iterator()) + "\n";
    }

    static String quote(List<JsonNode> values) {
        return spaced(values.stream()
                .filter(value -> !Values.isNil(value))
                .map(Values::text)
                .map(GoText::quote)
                .iterator());
    }

    private static String spaced(Iterator<String> texts) {
        StringBuilder out = new StringBuilder();
        while (texts.hasNext()) {
            Budget.append(out, texts.next() + (texts.hasNext() ? " " : ""));
        }
        return out.toString();
    }

    static String printf(String format, List<JsonNode> values) {
        StringBuilder out = new StringBuilder();
        Iterator<JsonNode> unused = values.iterator();
        int end = 0;
        for (Matcher verb = VERB.matcher(format); verb.find(); end = verb.end()) {
            out.append(format, end, verb.start());
            if (verb.group(4).equals("%")) {
                out.append('%');
            } else if (unused.hasNext()) {
                int precision = verb.group(3) == null ? -1 : Integer.parseInt(verb.group(3));
                JsonNode value = unused.next();
                String text = formatted(verb.group(4), precision, value);
                Budget.append(out, padded(text, verb.group(1), verb.group(2), value.isNumber()));
            } else {
                throw new Fault("the format has more verbs than there are values");
            }
        }
        if (unused.hasNext()) {
            throw new Fault("there are more values than the format has verbs");
        }
        return out.append(format, end, format.length()).toString();
    }

    private static String formatted(String verb, int precision, JsonNode value) {
        if (verb.equals("f") && value.isNumber()) {
            return new BigDecimal(value.doubleValue())
                    .setScale(precision < 0 ? 6 : precision, RoundingMode.HALF_EVEN)
                    .toPlainString();
        } else if (precision >= 0 && !value.isTextual()) {
            throw new Fault("a precision is supported only for strings, and for numbers with the verb f");
        } else if (verb.equals("x") && value.isIntegralNumber()) {
            return Long.toString(value.longValue(), 16);
        }
        String text = Values.text(value);
        if (value.isTextual() && precision >= 0 && precision < text.codePointCount(0, text.length())) {
            text = text.substring(0, text.offsetByCodePoints(0, precision));
        }
        boolean fits = switch (verb) {
            case "v" -> true;
            case "s" -> !value.isNumber() && !value.isBoolean();
            case "q", "x" -> value.isTextual();
            case "d" -> value.isIntegralNumber();
            case "t" -> value.isBoolean();
            case "f" -> false;
            default -> throw new Fault("the verbs are %v, %s, %q, %d, %x, %f and %t, with a width below 1000");
        };
        if (!fits) {
            throw new Fault("%" + verb + " cannot print " + Values.kind(value));
        }
        return switch (verb) {
            case "q" -> GoText.quote(text);
            case "x" -> HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
            default -> text;
        };
    }

    private static String padded(String plain, String flags, String width, boolean number) {
        String text = number && flags.contains("+") && !plain.startsWith("-") ? "+" + plain : plain;
        int missing =
                width.isEmpty() ? 0 : Math.max(0, Integer.parseInt(width) - text.codePointCount(0, text.length()));
        if (flags.contains("-")) {
            return text + " ".repeat(missing);
        } else if (!flags.contains("0")) {
            return " ".repeat(missing) + text;
        }
        int sign = number && (text.startsWith("-") || text.startsWith("+")) ? 1 : 0;
        return text.substring(0, sign) + "0".repeat(missing) + text.substring(sign);
    }
}
