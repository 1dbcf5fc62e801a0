package dev.settle.sandbox;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.host.Agent;
import dev.settle.host.AtomicFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The one sandbox of a user that stays up between commands. Its process holds a file lock, so what a killed one left
 * behind is never taken for a sandbox, nor its process id for ours.
 */
public final class SandboxHome {
    private final Map<String, String> environment;
    private final Path state;
    private final Path folder;
    private final Path lock;
    private final Path pid;

    public SandboxHome(Map<String, String> environment) {
        this.environment = environment;
        this.state = Folders.state(environment);
        this.folder = state.resolve("sandbox");
        this.lock = state.resolve("sandbox.lock");
        this.pid = folder.resolve("pid");
    }

    /** The folder of the sandbox, if it is up. */
    public Optional<Path> running() throws IOException {
        if (!Files.exists(pid)) {
            return Optional.empty();
        }
        try (FileChannel channel = openLock()) {
            return take(channel) ? Optional.empty() : Optional.of(folder);
        }
    }

    /** The folder of the kubectl that came with the sandbox's programs, if the user has none. */
    public Optional<Path> spareKubectl() {
        return Optional.of(folder.resolve("bin"))
                .filter(bin -> Processes.isProgram(bin.resolve("kubectl")))
                .filter(bin -> Processes.find("kubectl", environment).isEmpty());
    }

    /** Runs the sandbox in this process, until the result is closed. */
    public Closeable host(List<KubeObject> nodes, List<Agent<?>> agents, Consumer<String> progress) throws IOException {
        FileChannel held = openLock();
        try {
            if (!take(held)) {
                throw alreadyUp();
            }
            Folders.delete(folder);
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            LocalCluster cluster = Sandbox.start(folder, nodes, agents, environment, progress);
            Files.createSymbolicLink(folder.resolve("bin"), cluster.programs());
            byte[] id = String.valueOf(ProcessHandle.current().pid()).getBytes(StandardCharsets.UTF_8);
            AtomicFiles.write(pid, id, AtomicFiles.PRIVATE);
            return () -> {
                try (held) {
                    cluster.close();
                }
            };
        } catch (IOException | RuntimeException e) {
            held.close();
            throw e;
        }
    }

    /**
     * Starts a process that hosts the sandbox, and waits until it is up.
     *
     * @param input for its standard input
     */
    public void spawn(List<String> command, byte[] input, Consumer<String> progress) throws IOException {
        try (FileChannel held = openLock()) {
            if (!take(held)) {
                throw alreadyUp();
            }
            Folders.delete(folder);
        }
        // Fetched here, where somebody can see the progress.
        Binaries.find(environment, progress);
        Path log = state.resolve("sandbox.log");
        ProcessBuilder builder = Processes.detached(command, log);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            process.getOutputStream().write(input);
            process.getOutputStream().close();
            Await.started("the sandbox", process, log, () -> Files.exists(pid));
        } catch (IOException e) {
            process.destroy();
            throw e;
        }
    }

    /** Stops the sandbox and deletes its files. Returns whether one was up. */
    public boolean stop() throws IOException {
        boolean up = running().isPresent();
        if (up) {
            ProcessHandle.of(Long.parseLong(Files.readString(pid))).ifPresent(ProcessHandle::destroy);
        }
        try (FileChannel channel = openLock()) {
            if (up) {
                channel.lock();
            } else if (!take(channel)) {
                throw new IOException("the sandbox is still starting; try again when it is up");
            }
            Folders.delete(folder);
        }
        return up;
    }

    private FileChannel openLock() throws IOException {
        Files.createDirectories(state);
        return FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    private static boolean take(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    private static BadInputException alreadyUp() {
        return new BadInputException("a sandbox is already up; use it, or remove it with `settle sandbox down`");
    }
}
