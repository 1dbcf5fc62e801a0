package dev.settle.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Gzip tar archives, as shims are published. */
public final class Archives {
    private Archives() {}

    /** Of alternating names and contents. */
    public static byte[] of(String... members) {
        return written(tar -> {
            for (int i = 0; i < members.length; i += 2) {
                add(tar, members[i], members[i + 1].getBytes(StandardCharsets.UTF_8));
            }
        });
    }

    public static byte[] of(String name, byte[] content) {
        return written(tar -> add(tar, name, content));
    }

    public interface Members {
        void addTo(TarArchiveOutputStream tar) throws IOException;
    }

    public static byte[] written(Members members) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            members.addTo(tar);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void add(TarArchiveOutputStream tar, String name, byte[] content) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name, true);
        entry.setSize(content.length);
        entry.setModTime(0);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
    }
}
