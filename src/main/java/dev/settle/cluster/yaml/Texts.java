package dev.settle.cluster.yaml;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** From bytes to documents. */
public final class Texts {
    private Texts() {}

    /** Reads no further than a byte past the limit, and decodes as YAML prescribes: UTF-8, or UTF-16 with a mark. */
    public static String read(InputStream in, String origin, Budget budget) throws IOException {
        try {
            byte[] bytes = in.readNBytes(budget.bytesLeft() + 1);
            if (bytes.length > budget.bytesLeft()) {
                throw tooLarge(origin);
            }
            budget.spendBytes(bytes.length).ifPresent(excess -> {
                throw new BadInputException(origin + ": " + excess);
            });
            StringWriter text = new StringWriter(bytes.length);
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return text.toString();
        } catch (OutOfMemoryError e) {
            throw outOfMemory(origin, budget);
        }
    }

    /** The budget is an estimate. One very long text that is not Latin-1 passes it, and then fails in one allocation. */
    private static BadInputException outOfMemory(String origin, Budget budget) {
        return new BadInputException(origin + ": " + budget.heapTooSmall());
    }

    private static BadInputException tooLarge(String origin) {
        return new BadInputException(origin + ": the input is larger than 32 MiB");
    }

    public static BadInputException unreadable(String origin, IOException cause) {
        String why = cause.getMessage();
        if (cause instanceof NoSuchFileException) {
            why = "no such file or directory";
        } else if (cause instanceof AccessDeniedException) {
            why = "permission denied";
        } else if (cause instanceof CharacterCodingException) {
            why = "not UTF-8 text, nor UTF-16 with a byte-order mark";
        }
        return new BadInputException(origin + ": " + why, cause);
    }

    /** The documents that are not empty. */
    public static List<Document> parse(String text, String origin, boolean refusesDuplicates, Budget budget) {
        if (text.length() > Budget.MAX_BYTES) {
            throw tooLarge(origin);
        }
        try {
            return jsonOrYaml(text, origin, refusesDuplicates, budget);
        } catch (OutOfMemoryError e) {
            throw outOfMemory(origin, budget);
        }
    }

    private static List<Document> jsonOrYaml(String text, String origin, boolean refusesDuplicates, Budget budget) {
        Trees trees = new Trees(origin, refusesDuplicates, budget);
        if (!text.stripLeading().startsWith("{")) {
            return yaml(text, trees);
        }
        Runnable rewind = budget.mark();
        try {
            JsonReader.read(text, trees);
            return trees.documents();
        } catch (JsonProcessingException e) {
            if (origin.endsWith(".json")) {
                int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
                throw trees.refusal(
                        line,
                        "not valid JSON: "
                                + e.getOriginalMessage()
                                        .replaceFirst(" \\((start marker|for \\w+ starting) at .*", ""));
            }
            // YAML's flow style also starts with a brace.
            rewind.run();
            trees = new Trees(origin, refusesDuplicates, budget);
            return yaml(text, trees);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Document> yaml(String text, Trees trees) {
        new YamlReader(text, trees).read();
        return trees.documents();
    }
}
