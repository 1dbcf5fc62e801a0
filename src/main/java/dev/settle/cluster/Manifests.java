package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.yaml.Budget;
import dev.settle.cluster.yaml.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads YAML and JSON as kubectl does. Empty documents are dropped, and a {@code List} gives its items. Every
 * method throws {@link BadInputException}, with file and line, for what cannot be read.
 */
public final class Manifests {
    private static final String STDIN = "-";

    private final InputStream stdin;
    private final List<Document> documents = new ArrayList<>();
    private final Budget budget = new Budget();

    private Manifests(InputStream stdin) {
        this.stdin = stdin;
    }

    /** @param files each a file, {@code -}, or a directory, of which the YAML and JSON files are read by name */
    public static List<Document> read(List<String> files, InputStream stdin) {
        Manifests manifests = new Manifests(stdin);
        files.forEach(manifests::add);
        return manifests.documents;
    }

    public static List<Document> read(Path file) {
        return read(List.of(file.toString()), InputStream.nullInputStream());
    }

    /** @param origin what messages call the text, in place of a file name */
    public static List<Document> parse(String text, String origin) {
        List<Document> documents = new ArrayList<>();
        parse(text, origin, new Budget(), documents);
        return documents;
    }

    private void add(String name) {
        if (name.startsWith("http://") || name.startsWith("https://")) {
            throw new BadInputException("settle does not fetch manifests; download the URL and pipe it to -f -");
        }
        try {
            if (name.equals(STDIN)) {
                add(stdin, "stdin");
            } else if (Files.isDirectory(Path.of(name))) {
                manifestsIn(Path.of(name)).forEach(this::add);
            } else {
                try (InputStream in = Files.newInputStream(Path.of(name))) {
                    add(in, name);
                }
            }
        } catch (IOException e) {
            throw Texts.unreadable(name.equals(STDIN) ? "stdin" : name, e);
        } catch (InvalidPathException e) {
            throw new BadInputException(name + ": " + e.getReason(), e);
        }
    }

    private void add(InputStream in, String origin) throws IOException {
        parse(Texts.read(in, origin, budget), origin, budget, documents);
    }

    private static void parse(String text, String origin, Budget budget, List<Document> into) {
        Texts.parse(text, origin, true, budget).forEach(document -> flatten(document, into));
    }

    private static List<String> manifestsIn(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            List<String> files = entries.filter(entry -> !Files.isDirectory(entry))
                    .map(Path::toString)
                    .filter(name -> name.endsWith(".yaml") || name.endsWith(".yml") || name.endsWith(".json"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new BadInputException(directory + ": the directory holds no .yaml, .yml or .json file");
            }
            return files;
        }
    }

    private static void flatten(Document document, List<Document> into) {
        JsonNode items = document.json().path("items");
        if (!document.kind().endsWith("List") || !(items.isArray() || items.isNull())) {
            into.add(document);
            return;
        }
        for (Document item : document.elements("items")) {
            // The API server's own lists, such as a NodeList, name the kind only once.
            if (item.json() instanceof ObjectNode object && !object.has("kind") && !object.has("apiVersion")) {
                object.put("apiVersion", document.apiVersion())
                        .put("kind", document.kind().replaceFirst("List$", ""));
            }
            flatten(item, into);
        }
    }
}
