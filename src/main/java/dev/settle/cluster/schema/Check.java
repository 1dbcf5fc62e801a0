package dev.settle.cluster.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Spelling;
import dev.settle.cluster.schema.Type.Simple;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Holds a tree to a type, and collects what is wrong. */
public final class Check {
    private static final int ENOUGH = 100;
    private static final Pattern QUANTITY =
            Pattern.compile("[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d+)?");

    private final List<Problem> problems = new ArrayList<>();

    private final boolean refusesUnknownFields;

    private Check(boolean refusesUnknownFields) {
        this.refusesUnknownFields = refusesUnknownFields;
    }

    public static List<Problem> of(JsonNode tree, Type type, String path, boolean refusesUnknownFields) {
        Check check = new Check(refusesUnknownFields);
        check.visit(tree, type, path);
        return check.problems;
    }

    private void visit(JsonNode node, Type type, String path) {
        if (problems.size() >= ENOUGH) {
            return;
        }
        if (!fits(node, type)) {
            problems.add(new Problem(path, "expected " + expected(type) + ", found " + found(node) + hint(node, type)));
        } else if (type instanceof Type.Struct struct) {
            visitFields(node, struct.fields(), path);
        } else if (type instanceof Type.ListOf list) {
            for (int i = 0; i < node.size(); i++) {
                visit(node.path(i), list.element(), path + "[" + i + "]");
            }
        } else if (type instanceof Type.MapOf map) {
            node.propertyStream()
                    .filter(entry -> !entry.getValue().isNull())
                    .forEach(entry -> visit(entry.getValue(), map.value(), child(path, entry.getKey())));
        } else if (type instanceof Type.Choice choice && !choice.values().contains(node.asText())) {
            problems.add(new Problem(
                    path,
                    "unknown value " + Spelling.quote(node.asText()) + Spelling.hint(node.asText(), choice.values())));
        }
    }

    private void visitFields(JsonNode node, Map<String, Type.Field> fields, String path) {
        Set<String> misspelt = new HashSet<>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            String name = entry.getKey();
            Type.Field field = fields.get(name);
            if (field == null && refusesUnknownFields && problems.size() < ENOUGH) {
                Spelling.nearest(name, fields.keySet()).ifPresent(misspelt::add);
                problems.add(new Problem(child(path, name), "unknown field" + Spelling.hint(name, fields.keySet())));
            } else if (field != null && !entry.getValue().isNull()) {
                visit(entry.getValue(), field.type(), child(path, name));
            }
        }
        fields.forEach((name, field) -> {
            if (field.required() && !node.hasNonNull(name) && !misspelt.contains(name)) {
                problems.add(new Problem(child(path, name), "is required"));
            }
        });
    }

    private static String child(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    private static boolean fits(JsonNode node, Type type) {
        if (!(type instanceof Simple simple)) {
            return type instanceof Type.Choice
                    ? node.isTextual()
                    : type instanceof Type.ListOf ? node.isArray() : node.isObject();
        }
        return switch (simple) {
            case TEXT -> node.isTextual();
            case BOOLEAN -> node.isBoolean();
            case INT32 -> node.isIntegralNumber() && node.canConvertToInt();
            case INT64 -> node.isIntegralNumber() && node.canConvertToLong();
            case NUMBER -> node.isNumber();
            case TIME -> node.isTextual() && parses(() -> Instant.parse(node.asText()));
            case DURATION -> node.isTextual() && parses(() -> Durations.parse(node.asText()));
            case INT_OR_TEXT -> node.isTextual() || fits(node, Simple.INT32);
            case QUANTITY ->
                node.isNumber() || QUANTITY.matcher(node.asText().strip()).matches();
            case ANY_OBJECT -> node.isObject();
            case ANY -> !node.isNull();
        };
    }

    private static boolean parses(Runnable parse) {
        try {
            parse.run();
            return true;
        } catch (IllegalArgumentException | DateTimeParseException e) {
            return false;
        }
    }

    private static String expected(Type type) {
        if (type instanceof Type.Choice choice) {
            return "one of " + String.join(", ", choice.values());
        } else if (type instanceof Simple simple) {
            return switch (simple) {
                case TEXT -> "text";
                case BOOLEAN -> "true or false";
                case INT32, INT64 -> "a whole number";
                case NUMBER -> "a number";
                case TIME -> "a time such as 2025-01-31T12:00:00Z";
                case DURATION -> "a duration such as 90s, 10m or 1h30m";
                case INT_OR_TEXT -> "a whole number or text";
                case QUANTITY -> "a quantity such as 500m or 2Gi";
                case ANY_OBJECT -> "a mapping";
                case ANY -> "a value";
            };
        }
        return type instanceof Type.ListOf ? "a list" : "a mapping";
    }

    /** Leaves out the value itself, which may be a secret in the wrong place. Its line is shown. */
    private static String found(JsonNode node) {
        return switch (node.getNodeType()) {
            case ARRAY -> "a list";
            case OBJECT -> "a mapping";
            case BOOLEAN -> "a boolean";
            case NUMBER -> node.isIntegralNumber() ? "a number" : "a decimal number";
            case STRING -> "text";
            default -> "nothing";
        };
    }

    private static String hint(JsonNode node, Type type) {
        boolean wantsText = type == Simple.TEXT || type instanceof Type.Choice;
        boolean wantsNumber = type == Simple.INT32 || type == Simple.INT64 || type == Simple.NUMBER;
        if (wantsText && node.isBoolean()) {
            return "; quote it (YAML reads a bare yes, no, on, off, y or n as a boolean)";
        } else if (wantsText && node.isNumber()) {
            return "; quote it";
        } else if (wantsNumber && node.isIntegralNumber()) {
            return " that is out of range";
        } else if (node.asText().matches(wantsNumber ? "-?\\d+" : "true|false")
                && (wantsNumber || type == Simple.BOOLEAN)) {
            return "; remove the quotes";
        } else if (type instanceof Type.ListOf && !node.isNull()) {
            return "; start each item with \"- \"";
        }
        return node.isTextual() && (type == Simple.TIME || type == Simple.DURATION || type == Simple.QUANTITY)
                ? " in another form"
                : "";
    }
}
