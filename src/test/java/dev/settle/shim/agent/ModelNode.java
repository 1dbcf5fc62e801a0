package dev.settle.shim.agent;

import dev.settle.host.FolderHost;
import dev.settle.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A folder with a model of systemd and a plain containerd, which can fail, and whose agent can be killed. */
final class ModelNode implements Host, Cri {
    static final String CONFIG = "/etc/containerd/config.toml";
    static final String RUNC_ONLY = """
            version = 2
            [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
              runtime_type = "io.containerd.runc.v2"
            """;

    final Path root;
    final List<String> commands = new ArrayList<>();
    String services = "containerd.service loaded active running\n";
    String socket = Distro.PLAIN.socket();
    String configRead = CONFIG;
    Predicate<String> exitsOn = config -> false;
    Predicate<String> dropsCriOn = config -> false;
    Predicate<String> hangsOn = config -> false;
    boolean restartKillsAgent;
    boolean ignoresRestart;
    int callsUntilKill = -1;
    int restarts;
    boolean timerArmed;

    private final FolderHost folder;
    private Map<String, String> loaded = Map.of();
    private String loadedText = "";

    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    ModelNode(Path root, String config) throws IOException {
        this.root = root;
        this.folder = new FolderHost(root, Map.of());
        Files.createDirectories(root.resolve("run/systemd/system"));
        write(CONFIG, config);
        start();
    }

    void write(String path, String text) throws IOException {
        Files.createDirectories(folder.path(path).getParent());
        Files.writeString(folder.path(path), text);
    }

    String read(String path) throws IOException {
        return Files.readString(folder.path(path));
    }

    /** Every file that outlasts a reboot. */
    Map<String, String> files() throws IOException {
        return filesUnder(root);
    }

    static Map<String, String> filesUnder(Path root) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put("/" + root.relativize(file), Files.readString(file));
            }
        }
        files.keySet().removeIf(path -> path.startsWith("/run/") || path.equals("/" + FolderHost.COMMANDS));
        return files;
    }

    Map<String, String> loaded() {
        return loaded;
    }

    void start() throws IOException {
        loadedText = read(configRead);
        loaded = new HashMap<>();
        ConfigDocument.parse(configRead, loadedText)
                .runtimes()
                .forEach(runtime -> loaded.put(runtime.name(), runtime.type()));
        // The old socket is still there when the new one is made, so the two differ in their inode.
        write(socket + ".new", "");
        Files.deleteIfExists(folder.path(socket));
        Files.move(folder.path(socket + ".new"), folder.path(socket));
    }

    @Override
    public Map<String, String> runtimes(Path asked) throws IOException {
        if (!asked.equals(path(socket)) || exitsOn.test(loadedText) || hangsOn.test(loadedText)) {
            throw new IOException("Connection refused");
        }
        if (dropsCriOn.test(loadedText)) {
            throw new NotLoaded();
        }
        return loaded;
    }

    @Override
    public Path path(String absolutePath) throws IOException {
        mayDie();
        return folder.path(absolutePath);
    }

    @Override
    public Output run(List<String> command, Duration limit) throws IOException {
        mayDie();
        String line = String.join(" ", command);
        commands.add(line);
        if (line.startsWith("systemctl restart") || line.startsWith("kill")) {
            return restart();
        }
        timerArmed = line.startsWith("systemd-run") || (timerArmed && !line.startsWith("systemctl stop"));
        String journal =
                "level=info msg=\"Start cri plugin with config {Password:hunter2}\"\ncontainerd: bad option\nStopped.";
        return new Output(0, line.contains("list-units") ? services : line.startsWith("journalctl") ? journal : "");
    }

    private Output restart() throws IOException {
        restarts++;
        if (!ignoresRestart) {
            start();
        }
        if (restartKillsAgent) {
            throw new Killed();
        }
        return exitsOn.test(loadedText) ? new Output(1, "Job for containerd.service failed.") : new Output(0, "");
    }

    private void mayDie() {
        if (callsUntilKill-- == 0) {
            throw new Killed();
        }
    }

    @Override
    public void pause(Duration duration) {
        mayDie();
    }

    @Override
    public void log(String line) {
        mayDie();
    }

    @Override
    public Map<String, String> environment() {
        return Map.of();
    }

    @Override
    public boolean simulated() {
        return false;
    }
}
