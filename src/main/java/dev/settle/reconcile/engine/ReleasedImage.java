package dev.settle.reconcile.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The agent image that the release workflow built from the same sources, by digest. Any other build has none. */
public final class ReleasedImage {
    public static final Optional<String> REFERENCE = read();

    private ReleasedImage() {}

    private static Optional<String> read() {
        try (InputStream in = ReleasedImage.class.getResourceAsStream("agent-image")) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
