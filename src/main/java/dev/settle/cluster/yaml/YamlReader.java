package dev.settle.cluster.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds trees from SnakeYAML's events, so that a limit is noticed before the memory is spent. */
final class YamlReader {
    private static final String TAGS = "tag:yaml.org,2002:";
    private static final String NO_BREAK_SPACE = "\u00A0";
    private static final int MAX_ANCHORS = 100_000;
    private static final int MAX_ALIASED_VALUES = 400_000;

    private final String text;
    private final Trees trees;
    private final TextCursor cursor;
    private final Parser parser;
    private final Map<String, JsonNode> anchors = new HashMap<>();
    private int aliasedValues;
    private long aliasedCharacters;

    YamlReader(String text, Trees trees) {
        this.text = text;
        this.trees = trees;
        this.cursor = new TextCursor(text);
        this.parser = new ParserImpl(cursor, new LoaderOptions());
    }

    void read() {
        refuseUnprintable();
        try {
            for (Event event = parser.getEvent(); !event.is(Event.ID.StreamEnd); event = parser.getEvent()) {
                if (event.is(Event.ID.DocumentStart)) {
                    anchors.clear();
                    int line = nextLine();
                    trees.add(value(1), line);
                }
            }
        } catch (MarkedYAMLException e) {
            throw trees.refusal(e.getProblemMark().getLine() + 1, "not valid YAML: " + explain(e));
        } catch (YAMLException e) {
            throw trees.refusal(cursor.getLine() + 1, "not valid YAML: " + e.getMessage());
        } catch (NumberFormatException e) {
            throw trees.refusal(cursor.getLine() + 1, "not valid YAML: an escape in double quotes names no character");
        }
    }

    /** The exception's own message quotes the line, which may hold a secret. */
    private String explain(MarkedYAMLException e) {
        int line = e.getProblemMark().getLine();
        String problem = e.getProblem().replaceFirst("\\. \\(Do not use . for indentation\\)", "");
        if (e.getContext() != null && e.getContextMark() != null) {
            problem +=
                    " (" + e.getContext() + " from line " + (e.getContextMark().getLine() + 1) + ")";
        }
        boolean pasted = text.lines()
                .limit(line + 1L)
                .skip(Math.max(0, line - 1))
                .anyMatch(near -> near.contains(NO_BREAK_SPACE));
        return pasted
                ? problem + "; this line or the one above has a no-break space (U+00A0), which is not a space to YAML"
                : problem;
    }

    private void refuseUnprintable() {
        int line = 1;
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character == '\n') {
                line++;
            } else if (!StreamReader.isPrintable(character) && !Character.isSurrogate(character)) {
                throw trees.refusal(line, "YAML does not allow the character U+%04X".formatted((int) character));
            }
        }
    }

    private int nextLine() {
        return parser.peekEvent().getStartMark().getLine() + 1;
    }

    private JsonNode value(int depth) {
        int line = nextLine();
        NodeEvent event = (NodeEvent) parser.getEvent();
        if (event instanceof AliasEvent) {
            JsonNode anchored = anchors.get(event.getAnchor());
            if (anchored == null) {
                throw trees.refusal(line, "no anchor " + Spelling.quote(event.getAnchor()) + " ends before this alias");
            }
            countAliased(anchored, depth, line);
            return anchored.deepCopy();
        }
        trees.count(depth, !(event instanceof ScalarEvent), line);
        JsonNode value = event instanceof ScalarEvent scalar
                ? scalar(scalar, line)
                : event.is(Event.ID.SequenceStart) ? list(depth) : mapping(depth);
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), value);
            if (anchors.size() > MAX_ANCHORS) {
                throw trees.refusal(line, "more than 100,000 anchors");
            }
        }
        return value;
    }

    private void countAliased(JsonNode node, int depth, int line) {
        trees.count(depth, node.isContainerNode(), line);
        aliasedCharacters += node.isTextual() ? node.asText().length() : 0;
        node.fieldNames().forEachRemaining(name -> aliasedCharacters += name.length());
        if (++aliasedValues > MAX_ALIASED_VALUES || aliasedCharacters > Budget.MAX_BYTES) {
            throw trees.refusal(line, "aliases expand to more than 400,000 values or 32 MiB");
        }
        node.forEach(child -> countAliased(child, depth + 1, line));
    }

    private JsonNode scalar(ScalarEvent event, int line) {
        String word = event.getValue();
        try {
            return switch (Objects.requireNonNullElse(event.getTag(), "")) {
                case "" -> event.isPlain() ? Scalars.resolve(word) : TextNode.valueOf(word);
                case TAGS + "int", TAGS + "float", TAGS + "bool", TAGS + "null" -> Scalars.resolve(word);
                case TAGS + "binary" ->
                    TextNode.valueOf(new String(Base64.getMimeDecoder().decode(word), StandardCharsets.UTF_8));
                default -> TextNode.valueOf(word);
            };
        } catch (IllegalArgumentException e) {
            throw trees.refusal(line, String.valueOf(e.getMessage()));
        }
    }

    private JsonNode list(int depth) {
        Trees.OpenList list = trees.new OpenList();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            int line = nextLine();
            list.add(value(depth + 1), line);
        }
        parser.getEvent();
        return list.close();
    }

    private JsonNode mapping(int depth) {
        Trees.OpenMapping mapping = trees.new OpenMapping();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            int line = nextLine();
            if (parser.peekEvent() instanceof ScalarEvent key
                    && key.isPlain()
                    && key.getValue().equals("<<")) {
                parser.getEvent();
                merge(mapping, value(depth + 1), line);
            } else {
                mapping.put(key(depth + 1, line), value(depth + 1), line);
            }
        }
        parser.getEvent();
        return mapping.close();
    }

    private String key(int depth, int line) {
        JsonNode key = value(depth);
        if (key.isContainerNode() || key.isNull()) {
            String hint = key.isObject() ? "; if this is a {{ template }}, render it first or quote it" : "";
            throw trees.refusal(line, "a key must be text" + hint);
        }
        return key.asText();
    }

    private void merge(Trees.OpenMapping mapping, JsonNode value, int line) {
        List<JsonNode> sources = value.isArray() ? Json.items(value) : List.of(value);
        // Backwards, because the first of several wins.
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!sources.get(i).isObject()) {
                throw trees.refusal(line, "<< needs a mapping or a list of mappings");
            }
            mapping.merge(sources.get(i), line);
        }
    }
}
