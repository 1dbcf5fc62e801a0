package dev.settle.cluster.login;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.yaml.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;

/**
 * A cluster, user or context of a kubeconfig.
 *
 * @param label as messages name it: {@code user "admin"}
 * @param file where it was found, and what its paths are relative to
 */
record Entry(String label, JsonNode json, Path file) {
    Optional<String> text(String field) {
        return Optional.of(json.path(field).asText("")).filter(text -> !text.isEmpty());
    }

    Path resolve(String path) {
        return file.toAbsolutePath().resolveSibling(path);
    }

    /** What {@code FIELD-data} holds, or else the file that {@code FIELD} names. */
    Optional<byte[]> data(String field) {
        try {
            return text(field + "-data")
                    .map(encoded -> Base64.getDecoder().decode(encoded.replaceAll("\\s", "")))
                    .or(() -> contentOf(field));
        } catch (IllegalArgumentException e) {
            throw refusal(field + "-data is not base64");
        }
    }

    Optional<byte[]> contentOf(String field) {
        return text(field).map(this::resolve).map(path -> {
            try {
                return Files.readAllBytes(path);
            } catch (IOException e) {
                throw Texts.unreadable(file + ": " + label + ": " + field + " " + path, e);
            }
        });
    }

    BadInputException refusal(String message) {
        return new BadInputException(file + ": " + label + ": " + message);
    }
}
