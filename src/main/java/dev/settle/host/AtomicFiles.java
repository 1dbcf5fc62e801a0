package dev.settle.host;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;

/**
 * Changes to files that a kill or a power cut leaves either made or not made. A file is replaced by renaming, so a
 * program that is running from it keeps running. A replaced file keeps its mode and owner.
 *
 * <p>Temporary names are fixed, so that a killed run's leftovers are reused; writers must hold the {@link HostLock}.
 */
public final class AtomicFiles {
    /** The mode of a new file, as {@code ls} shows it. */
    public static final String READABLE = "rw-r--r--";

    public static final String EXECUTABLE = "rwxr-xr-x";
    public static final String PRIVATE = "rw-------";

    private AtomicFiles() {}

    /** @param mode used if the file is new */
    public static void write(Path target, byte[] content, String mode) throws IOException {
        fill(target, staged -> Files.write(staged, content), target, mode);
    }

    /** Text, in UTF-8. */
    public static void write(Path target, String text, String mode) throws IOException {
        write(target, text.getBytes(StandardCharsets.UTF_8), mode);
    }

    /**
     * Makes a file from whatever the writer puts in a temporary one. If the writer throws, nothing changes.
     *
     * @param mode used if the file is new
     */
    public static void write(Path target, Writer writer, String mode) throws IOException {
        fill(target, writer, target, mode);
    }

    /** Copies a file, with its mode and owner. The two may be on different file systems. */
    public static void copy(Path source, Path target) throws IOException {
        fill(
                target,
                staged -> {
                    try (var out = Files.newOutputStream(staged)) {
                        Files.copy(source, out);
                    }
                },
                source,
                PRIVATE);
    }

    /** Fills a file that exists, empty and private, beside its final place. */
    public interface Writer {
        void writeTo(Path staged) throws IOException;
    }

    private static void fill(Path target, Writer writer, Path model, String mode) throws IOException {
        Files.createDirectories(folderOf(target));
        // Hidden, and with an ending that no glob for config files or manifests matches.
        Path staged = target.resolveSibling("." + target.getFileName() + ".settle-new");
        Files.deleteIfExists(staged);
        Files.createFile(staged, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(PRIVATE)));
        try {
            writer.writeTo(staged);
            try (FileChannel channel = FileChannel.open(staged, StandardOpenOption.WRITE)) {
                dress(staged, model, mode);
                channel.force(true);
            }
            move(staged, target);
        } finally {
            Files.deleteIfExists(staged);
        }
    }

    private static void dress(Path file, Path model, String mode) throws IOException {
        if (!Files.isRegularFile(model, LinkOption.NOFOLLOW_LINKS)) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
            return;
        }
        // The mode comes last, because a change of owner clears its setuid bit.
        for (String attribute : List.of("unix:uid", "unix:gid", "unix:mode")) {
            Object wanted = Files.getAttribute(model, attribute);
            if (!wanted.equals(Files.getAttribute(file, attribute))) {
                Files.setAttribute(file, attribute, wanted);
            }
        }
    }

    /** Renames a file over another on the same file system. It keeps its own mode and owner. */
    public static void move(Path source, Path target) throws IOException {
        Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
        flush(folderOf(target));
    }

    /** Makes a folder that only its owner can look into, or closes one that exists. */
    public static void privateFolder(Path folder) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
    }

    /** A file that is not there is no error. */
    public static void delete(Path target) throws IOException {
        if (Files.deleteIfExists(target)) {
            flush(folderOf(target));
        }
    }

    private static void flush(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }
}
