package dev.settle.cluster.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a bare word means to kubectl: YAML 1.1, but with no base 60 and with timestamps left as text. */
final class Scalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int LONGEST_NUMBER = 400;
    private static final double EXACT = 0x1p63;
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9][0-9]*))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 2, 8, 10};
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");

    private Scalars() {}

    /** @throws IllegalArgumentException for a number that JSON cannot hold */
    static JsonNode resolve(String word) {
        return switch (word) {
            case "", "~", "null", "Null", "NULL" -> NODES.nullNode();
            case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" -> NODES.booleanNode(true);
            case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" -> NODES.booleanNode(false);
            default ->
                word.length() <= LONGEST_NUMBER && "+-.0123456789".indexOf(word.charAt(0)) >= 0
                        ? numberOrText(word)
                        : NODES.textNode(word);
        };
    }

    private static JsonNode numberOrText(String word) {
        String digits = word.replace("_", "");
        Matcher integer = INTEGER.matcher(digits);
        if (integer.matches()) {
            int group = 2;
            while (integer.group(group) == null) {
                group++;
            }
            BigInteger value = new BigInteger(integer.group(1) + integer.group(group), RADIX_OF_GROUP[group]);
            if (value.bitLength() < Long.SIZE) {
                return whole(value.longValue());
            }
        }
        if (NOT_FINITE.matcher(word).matches()) {
            throw new IllegalArgumentException(word + " is not a number that Kubernetes can store; quote it");
        }
        double value = FLOAT.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
        if (!Double.isFinite(value)) {
            return NODES.textNode(word);
        }
        // On its way through JSON, 1.0 becomes 1.
        return value == Math.rint(value) && Math.abs(value) < EXACT ? whole((long) value) : NODES.numberNode(value);
    }

    private static JsonNode whole(long value) {
        return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
    }
}
