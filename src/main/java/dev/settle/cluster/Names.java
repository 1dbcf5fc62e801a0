package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Kubernetes' rules for names, and names that are the same on every run. */
public final class Names {
    private static final int LABEL_LIMIT = 63;
    private static final int SUFFIX = 10;
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    private static final Pattern LABEL_VALUE = Pattern.compile("([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?");
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-z0-9]+");
    private static final Pattern END_DASHES = Pattern.compile("^-|-$");

    private Names() {}

    public static boolean isDnsLabel(String name) {
        return DNS_LABEL.matcher(name).matches();
    }

    /** The rule for most objects' names. */
    public static boolean isDnsSubdomain(String name) {
        return name.length() <= 253
                && List.of(name.split("\\.", -1)).stream()
                        .allMatch(part -> part.matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?"));
    }

    public static boolean isLabelValue(String value) {
        return LABEL_VALUE.matcher(value).matches();
    }

    public static boolean isLabelKey(String key) {
        int slash = key.indexOf('/');
        String name = key.substring(slash + 1);
        return !name.isEmpty() && isLabelValue(name) && (slash < 0 || isDnsSubdomain(key.substring(0, slash)));
    }

    /** A DNS label that starts with as much of the text as fits, and differs whenever the text or identity does. */
    public static String unique(String readable, Object... identity) {
        String stem = NOT_IN_A_NAME.matcher(readable.toLowerCase(Locale.ROOT)).replaceAll("-");
        stem = END_DASHES
                .matcher(stem.substring(0, Math.min(stem.length(), LABEL_LIMIT - SUFFIX - 1)))
                .replaceAll("");
        String suffix = digest(readable, List.of(identity)).substring(0, SUFFIX);
        return stem.isEmpty() ? suffix : stem + "-" + suffix;
    }

    /** The text itself if it is a valid label value, or else a unique stand-in. */
    public static String labelValue(String text) {
        return isLabelValue(text) ? text : unique(text);
    }

    /** Sixteen hex digits that depend on the values' JSON, but not on the order of its fields. */
    public static String digest(Object... values) {
        StringBuilder canonical = new StringBuilder();
        append(Json.array(List.of(values)), canonical);
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256")
                    .digest(canonical.toString().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void append(JsonNode node, StringBuilder out) {
        out.append(node.isContainerNode() ? node.size() : node.asText().length())
                .append(node.getNodeType().name().charAt(0));
        if (node.isObject()) {
            Map<String, JsonNode> sorted = new TreeMap<>();
            node.properties().forEach(field -> sorted.put(field.getKey(), field.getValue()));
            sorted.forEach((name, value) ->
                    append(value, out.append(name.length()).append(':').append(name)));
        } else if (node.isArray()) {
            node.forEach(item -> append(item, out));
        } else {
            out.append(node.asText());
        }
    }
}
