package dev.settle.cluster.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;

/** Reads a stream of JSON values. A YAML 1.1 parser will not do: it refuses tabs, {@code \/} and a second value. */
final class JsonReader {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final JsonParser in;
    private final Trees trees;

    private JsonReader(JsonParser in, Trees trees) {
        this.in = in;
        this.trees = trees;
    }

    static void read(String text, Trees trees) throws IOException {
        try (JsonParser in = FACTORY.createParser(text)) {
            JsonReader reader = new JsonReader(in, trees);
            while (in.nextToken() != null) {
                int line = reader.line();
                trees.add(reader.value(1), line);
            }
        }
    }

    private int line() {
        return in.currentTokenLocation().getLineNr();
    }

    private JsonNode value(int depth) throws IOException {
        trees.count(depth, in.currentToken().isStructStart(), line());
        return switch (in.currentToken()) {
            case START_OBJECT -> mapping(depth);
            case START_ARRAY -> list(depth);
            case VALUE_STRING -> TextNode.valueOf(in.getText());
            default -> Scalars.resolve(in.getText());
        };
    }

    private JsonNode mapping(int depth) throws IOException {
        Trees.OpenMapping mapping = trees.new OpenMapping();
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            int line = line();
            trees.count(depth + 1, false, line);
            in.nextToken();
            mapping.put(key, value(depth + 1), line);
        }
        return mapping.close();
    }

    private JsonNode list(int depth) throws IOException {
        Trees.OpenList list = trees.new OpenList();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            int line = line();
            list.add(value(depth + 1), line);
        }
        return list.close();
    }
}
