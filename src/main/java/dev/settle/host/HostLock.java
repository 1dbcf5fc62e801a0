package dev.settle.host;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One agent at a time on a host. The kernel releases the lock when its holder dies, so it is never stale. */
public final class HostLock {
    private static final String FOLDER = "/run/settle";
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(200);
    // The kernel's lock belongs to a process, and the sandbox runs many agents in one.
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private HostLock() {}

    /** What is done under the lock. */
    public interface Work<T> {
        T run() throws IOException;
    }

    /** Waits up to ten minutes for the lock, and holds it while the work runs. */
    public static <T> T holding(Host host, Work<T> work) throws IOException {
        return holding(host, PATIENCE, work);
    }

    static <T> T holding(Host host, Duration patience, Work<T> work) throws IOException {
        Path file = Files.createDirectories(host.path(FOLDER)).resolve("host.lock");
        for (long tries = 0; tries <= patience.dividedBy(BETWEEN_TRIES); tries++) {
            Optional<T> result = ifFree(file, work);
            if (result.isPresent()) {
                return result.get();
            }
            if (tries == 0) {
                host.log("waiting for another settle agent on this node");
            }
            NodeHost.sleep(BETWEEN_TRIES);
        }
        throw new IOException("another settle agent has been at work on this node for " + patience.toSeconds() + " s");
    }

    private static <T> Optional<T> ifFree(Path file, Work<T> work) throws IOException {
        if (!HELD_HERE.add(file)) {
            return Optional.empty();
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            return channel.tryLock() == null ? Optional.empty() : Optional.of(work.run());
        } finally {
            HELD_HERE.remove(file);
        }
    }
}
