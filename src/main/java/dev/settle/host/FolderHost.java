package dev.settle.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A folder that stands for a node. Its files are really changed; its commands are written down and not run. */
public final class FolderHost implements Host {
    /** The file in the folder that gets a line for each command. */
    public static final String COMMANDS = "commands.log";

    private final Path root;
    private final Map<String, String> environment;
    private final List<String> logged = new CopyOnWriteArrayList<>();

    public FolderHost(Path root, Map<String, String> environment) {
        this.root = root.toAbsolutePath().normalize();
        this.environment = Map.copyOf(environment);
    }

    @Override
    public Path path(String absolutePath) throws IOException {
        return HostPaths.resolve(root, absolutePath);
    }

    @Override
    public Output run(List<String> command, Duration limit) throws IOException {
        String line = String.join(" ", command).replace("\n", "\\n") + "\n";
        Files.createDirectories(root);
        Files.writeString(root.resolve(COMMANDS), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        return new Output(0, "");
    }

    /** Every command that was recorded in this folder, by any run, with its words joined by spaces. */
    public List<String> commands() throws IOException {
        Path file = root.resolve(COMMANDS);
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    @Override
    public void pause(Duration duration) {
        // Nothing in a folder changes by waiting.
    }

    @Override
    public void log(String line) {
        logged.add(line);
    }

    /** What the pod's log would hold. */
    public List<String> logged() {
        return List.copyOf(logged);
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public boolean simulated() {
        return true;
    }
}
