package dev.settle.operation.agent;

import dev.settle.host.Causes;
import dev.settle.host.Host;
import dev.settle.operation.model.Lineage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Removes the backups of earlier operations, which hold keys and Secrets and can be as large as etcd. A node cannot
 * ask whether an operation is over, so a folder goes only when it is both old and superseded several times.
 */
final class OldBackups {
    private static final Duration AGE = Duration.ofDays(90);
    private static final int NEWER_COPIES = 3;
    private static final Set<String> OURS =
            Set.of(Backup.ARCHIVE, Backup.PARTIAL, Backup.SNAPSHOT, "kubeadm", "kubelet", "kubectl");

    private OldBackups() {}

    /**
     * The backups of one operation.
     *
     * @param written when anything in it last changed
     * @param files their names, at any depth
     * @param plain false if it holds anything that the agent would not have left there
     */
    private record Folder(Path path, Instant written, Set<String> files, boolean plain) {
        static Folder read(Path path) throws IOException {
            Instant written = Instant.MIN;
            Set<String> files = new HashSet<>();
            boolean plain = true;
            try (Stream<Path> tree = Files.walk(path)) {
                for (Path entry : tree.toList()) {
                    BasicFileAttributes about =
                            Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                    written = Collections.max(
                            List.of(written, about.lastModifiedTime().toInstant()));
                    if (about.isRegularFile() && about.size() > 0) {
                        files.add(String.valueOf(entry.getFileName()));
                    } else if (!about.isDirectory()) {
                        plain = false;
                    }
                }
            }
            return new Folder(path, written, files, plain && OURS.containsAll(files));
        }

        /** A backup that was cut off may have left half a snapshot, so nothing of it counts. */
        boolean supersedes(Folder older, String file) {
            return written.isAfter(older.written)
                    && !files.contains(Backup.PARTIAL)
                    && files.contains(file.equals(Backup.PARTIAL) ? Backup.ARCHIVE : file);
        }

        boolean isSuperseded(List<Folder> all) {
            return files.stream()
                    .allMatch(file -> all.stream()
                                    .filter(other -> other.supersedes(this, file))
                                    .count()
                            >= NEWER_COPIES);
        }
    }

    /**
     * Trouble here is only logged: the new backup is whole, and the operation can go on.
     *
     * @param current the backup that was just made, which stays whatever the clock says
     */
    static void prune(Host host, Path current) {
        try (Stream<Path> entries = Files.list(host.path(Lineage.BACKUPS))) {
            List<Folder> all = new ArrayList<>();
            for (Path path : entries.filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                all.add(Folder.read(path));
            }
            Instant limit = Instant.now().minus(AGE);
            for (Folder folder : all) {
                if (folder.plain()
                        && folder.written().isBefore(limit)
                        && folder.isSuperseded(all)
                        && !current.startsWith(folder.path())) {
                    host.log("removing the old backups in " + host.nameOf(folder.path()));
                    PathUtils.deleteDirectory(folder.path());
                }
            }
        } catch (IOException | UncheckedIOException e) {
            host.log("old backups could not be removed: " + Causes.of(e));
        }
    }
}
