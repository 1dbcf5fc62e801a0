package dev.settle.host;

import java.io.IOException;
import java.nio.file.Path;
import okio.BufferedSource;
import okio.ByteString;
import okio.HashingSink;
import okio.Okio;

/** SHA-256 digests, in lower-case hex. */
public final class Sha256 {
    private Sha256() {}

    public static String of(byte[] content) {
        return ByteString.of(content).sha256().hex();
    }

    public static String of(Path file) throws IOException {
        try (BufferedSource source = Okio.buffer(Okio.source(file));
                HashingSink sink = HashingSink.sha256(Okio.blackhole())) {
            source.readAll(sink);
            return sink.hash().hex();
        }
    }
}
