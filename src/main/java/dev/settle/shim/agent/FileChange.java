package dev.settle.shim.agent;

import dev.settle.host.AtomicFiles;
import dev.settle.host.Sha256;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/** What one file of the host is to become. */
sealed interface FileChange {
    /** The digest of a file that is not there. */
    String ABSENT = "none";

    String path();

    /** What {@link #digestOf} gives once the change is made. */
    String digest() throws IOException;

    void applyTo(Path file) throws IOException;

    static String digestOf(Path file) throws IOException {
        return Files.exists(file) ? Sha256.of(file) : ABSENT;
    }

    record Text(String path, String text) implements FileChange {
        @Override
        public String digest() {
            return Sha256.of(text.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public void applyTo(Path file) throws IOException {
            AtomicFiles.write(file, text, AtomicFiles.READABLE);
        }
    }

    /** @param source in the pod's own file system */
    record Program(String path, Path source, String digest) implements FileChange {
        @Override
        public void applyTo(Path file) throws IOException {
            AtomicFiles.write(
                    file,
                    staged -> Files.copy(source, staged, StandardCopyOption.REPLACE_EXISTING),
                    AtomicFiles.EXECUTABLE);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(AtomicFiles.EXECUTABLE));
            if (!Files.isExecutable(file)) {
                throw new IOException(path + " is on a file system that is mounted noexec");
            }
        }
    }

    record Deletion(String path) implements FileChange {
        @Override
        public String digest() {
            return ABSENT;
        }

        @Override
        public void applyTo(Path file) throws IOException {
            AtomicFiles.delete(file);
        }
    }
}
