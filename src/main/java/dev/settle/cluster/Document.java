package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.yaml.Lines;
import java.util.List;
import java.util.stream.IntStream;

/** A tree that was read from a file, and where in that file each part of it is. */
public final class Document {
    /** How many problems one error lists. */
    public static final int SHOWN = 50;

    private final JsonNode json;
    private final String origin;
    private final int line;
    private final Lines lines;

    public Document(JsonNode json, String origin, int line, Lines lines) {
        this.json = json;
        this.origin = origin;
        this.line = line;
        this.lines = lines;
    }

    /** A tree that no file holds, so that it has no lines. */
    public static Document of(JsonNode json, String origin) {
        return new Document(json, origin, 0, new Lines());
    }

    public JsonNode json() {
        return json;
    }

    /** Another tree that starts at the same place. */
    public Document with(JsonNode changed) {
        return new Document(changed, origin, line, lines);
    }

    public String apiVersion() {
        return json.path("apiVersion").asText("");
    }

    public String kind() {
        return json.path("kind").asText("");
    }

    /** Where the document starts, as {@code file:line}. */
    public String location() {
        return location("");
    }

    /** Where a path such as {@code spec.tasks[2].name} is, or as much of it as exists. */
    public String location(String path) {
        return line == 0 ? origin : origin + ":" + lines.find(json, path, line);
    }

    /** As {@code file:line: path: message}. */
    public String describe(Problem problem) {
        return location(problem.path()) + ": " + problem;
    }

    /** @throws BadInputException with a line for each problem, if there are any */
    public void refuse(List<Problem> problems) {
        refuseAll(problems.stream().map(this::describe).toList());
    }

    /** @throws BadInputException with these lines, or the first of very many, if there are any */
    public static void refuseAll(List<String> described) {
        if (!described.isEmpty()) {
            int more = described.size() - SHOWN;
            String first = String.join("\n", described.subList(0, Math.min(SHOWN, described.size())));
            throw new BadInputException(more > 0 ? first + "\nand more problems after these" : first);
        }
    }

    /** The elements of one of this document's lists, as documents. */
    List<Document> elements(String field) {
        JsonNode list = json.path(field);
        return IntStream.range(0, list.size())
                .mapToObj(i -> new Document(list.path(i), origin, lines.of(list, i, line), lines))
                .toList();
    }
}
