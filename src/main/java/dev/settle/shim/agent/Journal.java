package dev.settle.shim.agent;

import dev.settle.cluster.Json;
import dev.settle.host.AtomicFiles;
import dev.settle.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * A change that has begun, kept on the node with a copy of each file that it replaces. The change has ended when the
 * journal is gone.
 *
 * @param request a digest of what was asked
 * @param service null if the change needs no restart
 * @param expected the type that each handler must have after the restart; empty for a handler that must be gone
 */
record Journal(
        String request, List<Item> files, @Nullable Service service, Map<String, String> expected, Progress progress) {
    static final String FOLDER = "/var/lib/settle/shim-change";
    private static final String FILE = FOLDER + "/journal.json";

    /** A file, by a path with no link in it, and its digests. */
    record Item(String path, String before, String after) {}

    enum Phase {
        WRITING,
        RESTARTING,
        RESTORING,
        RESTARTING_RESTORED
    }

    /**
     * @param stamp of the containerd that ran when a restart was last asked for
     * @param restarts how often this phase has asked for one
     * @param cause why the change is being undone
     */
    record Progress(Phase phase, String stamp, int restarts, String cause) {}

    static Optional<Journal> find(Host host) throws IOException {
        if (!host.has(FILE)) {
            return Optional.empty();
        }
        try {
            return Optional.of(Json.bind(Json.parse(Files.readString(host.path(FILE))), Journal.class));
        } catch (IllegalArgumentException e) {
            throw new IOException(FILE + " is damaged; check containerd's config, then remove that folder", e);
        }
    }

    static Journal begin(
            Host host,
            String request,
            List<FileChange> changes,
            @Nullable Service service,
            Map<String, String> expected)
            throws IOException {
        end(host);
        AtomicFiles.privateFolder(host.path(FOLDER));
        List<Item> files = new ArrayList<>();
        for (FileChange change : changes) {
            Path file = host.path(change.path());
            if (Files.exists(file)) {
                AtomicFiles.copy(file, backup(host, files.size()));
            }
            files.add(new Item(host.nameOf(file), FileChange.digestOf(file), change.digest()));
        }
        Progress start = new Progress(Phase.WRITING, "", 0, "");
        return new Journal(request, files, service, expected, start).reaching(host, start);
    }

    Journal reaching(Host host, Progress next) throws IOException {
        Journal journal = new Journal(request, files, service, expected, next);
        AtomicFiles.write(host.path(FILE), Json.pretty(journal), AtomicFiles.PRIVATE);
        return journal;
    }

    /**
     * Puts back each file that is as the change left it.
     *
     * @return the files that someone else has changed since, which stay as they are
     */
    List<String> restore(Host host) throws IOException {
        List<String> kept = new ArrayList<>();
        for (int i = files.size() - 1; i >= 0; i--) {
            Item item = files.get(i);
            Path file = host.path(item.path());
            String now = FileChange.digestOf(file);
            if (now.equals(item.before())) {
                continue;
            }
            if (!now.equals(item.after())) {
                kept.add(item.path());
            } else if (item.before().equals(FileChange.ABSENT)) {
                AtomicFiles.delete(file);
            } else {
                AtomicFiles.copy(backup(host, i), file);
            }
        }
        return kept;
    }

    static void end(Host host) throws IOException {
        Path folder = host.path(FOLDER);
        if (Files.isDirectory(folder)) {
            AtomicFiles.delete(host.path(FILE));
            PathUtils.deleteDirectory(folder);
        }
    }

    private static Path backup(Host host, int index) throws IOException {
        return host.path(FOLDER + "/" + index + ".before");
    }
}
