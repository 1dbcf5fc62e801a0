package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Manifests;
import dev.settle.cluster.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Argo's {@code {{name}}} variables. Braces around anything outside Argo's namespaces are ordinary text. */
public final class Tags {
    public static final String INPUT = "inputs.parameters.";
    public static final String ARGUMENT = "workflow.parameters.";
    public static final String OUTPUT = "workflow.outputs.parameters.";
    public static final String NAME = "workflow.name";
    public static final String UID = "workflow.uid";

    private static final Pattern TAG = Pattern.compile(
            "\\{\\{\\s*+((?:=|(?:workflow|inputs|outputs|tasks|steps|pod|node|item|lastRetry)\\.)[^{}]*+|item|retries)\\s*+}}");
    /** Text that YAML reads as one plain scalar wherever it stands. */
    private static final Pattern PLAIN = Pattern.compile("-?\\w[\\w./+-]*");

    /** Variables can multiply a small spec into gigabytes. */
    private static final int MOST_CHARS = 1 << 20;

    private Tags() {}

    public static String of(String name) {
        return "{{" + name + "}}";
    }

    public static Set<String> in(String text) {
        // Each pass looks through the whole spec, and most of it has no braces.
        return !text.contains("{{")
                ? Set.of()
                : TAG.matcher(text)
                        .results()
                        .map(tag -> tag.group(1).strip())
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    public static Set<String> in(JsonNode tree) {
        Set<String> names = new TreeSet<>(tree.isTextual() ? in(tree.asText()) : Set.of());
        tree.forEach(child -> names.addAll(in(child)));
        return names;
    }

    /** Replaces the variables that have a value. A value is never searched for more variables. */
    public static String fill(String text, Map<String, String> values) {
        return replace(TAG, text, tag -> values.getOrDefault(tag.group(1).strip(), tag.group()));
    }

    /** A copy with the variables in every string replaced. */
    public static JsonNode fill(JsonNode tree, Map<String, String> values) {
        return mapBounded(tree, text -> fill(text, values));
    }

    /**
     * Parses a manifest that holds variables. A simple value goes in before parsing, so that {@code replicas: {{n}}}
     * is a number; any other goes in afterwards, so that quotes and newlines in it cannot change the structure.
     *
     * @throws BadInputException if the manifest cannot be parsed
     */
    public static List<Document> parse(String manifest, String origin, Map<String, String> values) {
        String stem = "value" + Names.digest(manifest);
        List<String> held = new ArrayList<>();
        String text = replace(TAG, manifest, tag -> {
            String value = values.getOrDefault(tag.group(1).strip(), tag.group());
            if (PLAIN.matcher(value).matches()) {
                return value;
            }
            held.add(value);
            return stem + (held.size() - 1) + "x";
        });
        Pattern standIn = Pattern.compile(stem + "(\\d+)x");
        UnaryOperator<String> restore =
                part -> replace(standIn, part, found -> held.get(Integer.parseInt(found.group(1))));
        return Manifests.parse(text, origin).stream()
                .map(document -> held.isEmpty()
                        ? document
                        : Document.of(mapBounded(document.json(), restore), document.location()))
                .toList();
    }

    private static String replace(Pattern pattern, String text, Function<MatchResult, String> replacement) {
        AtomicInteger size = new AtomicInteger();
        return pattern.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(counted(replacement.apply(match), size)));
    }

    private static String counted(String text, AtomicInteger size) {
        if (size.addAndGet(text.length()) > MOST_CHARS) {
            throw new BadInputException("is over 1 MiB once its variables are filled in");
        }
        return text;
    }

    private static JsonNode mapBounded(JsonNode tree, UnaryOperator<String> change) {
        AtomicInteger size = new AtomicInteger();
        return mapText(tree, text -> counted(change.apply(text), size));
    }

    private static JsonNode mapText(JsonNode tree, UnaryOperator<String> change) {
        if (tree.isTextual()) {
            return Json.tree(change.apply(tree.asText()));
        } else if (tree.isArray()) {
            return Json.array(
                    Json.items(tree).stream().map(item -> mapText(item, change)).toList());
        } else if (tree.isObject()) {
            ObjectNode copy = Json.object();
            tree.properties()
                    .forEach(field -> copy.set(change.apply(field.getKey()), mapText(field.getValue(), change)));
            return copy;
        }
        return tree;
    }
}
