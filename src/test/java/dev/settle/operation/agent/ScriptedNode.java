package dev.settle.operation.agent;

import dev.settle.cli.print.Output;
import dev.settle.cluster.Json;
import dev.settle.host.FolderHost;
import dev.settle.host.Host;
import dev.settle.operation.Fixtures;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A node in a folder that, unlike the sandbox's, is not simulated: the agent takes its real paths. A program is a text
 * file that holds its version, and what systemd would run is handed to a script of the test.
 */
final class ScriptedNode implements Host {
    static final String BACKUPS = "/var/lib/settle/backups/op/01";

    /** The agent's pod dies. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    interface Program {
        Output run(List<String> argv) throws IOException;
    }

    /** What ran under systemd, with the arguments that it got. */
    final List<String> ran = new ArrayList<>();

    Program program = argv -> new Output(0, "");
    Predicate<String> kubeletStaysUp = content -> true;
    /** The agent is killed when it has talked to the host this often. */
    int killAfter = Integer.MAX_VALUE;

    String id = "id";
    boolean attachOnly;
    boolean unitLoaded;
    boolean rebootsDuringCommands;
    private final FolderHost folder;
    private int restarts;

    ScriptedNode(Path root) throws IOException {
        folder = new FolderHost(root, Map.of());
        for (String name : List.of("kubeadm", "kubelet", "kubectl", "tar", "timeout", "systemd-run")) {
            write("/usr/bin/" + name, "v1.33.4");
        }
        write("/etc/kubernetes/admin.conf", "users: []");
    }

    Report send(String command) throws IOException {
        return send(command, false, "v1.34.3");
    }

    Report send(String command, boolean dryRun, String server) throws IOException {
        Request request = new Request(
                id,
                "cp1",
                "arm64",
                true,
                dryRun,
                attachOnly,
                server,
                BACKUPS,
                null,
                Json.bind(Fixtures.yaml(command), Command.class));
        return Json.bind(Json.parse(new OperationAgent().run(request, this)), Report.class);
    }

    void write(String path, String content) throws IOException {
        Files.createDirectories(path(path).getParent());
        Files.writeString(path(path), content);
    }

    String read(String path) throws IOException {
        return Files.readString(path(path));
    }

    @Override
    public Output run(List<String> argv, Duration limit) throws IOException {
        Output output = answer(argv);
        if (--killAfter == 0) {
            throw new Killed();
        }
        return output;
    }

    private Output answer(List<String> argv) throws IOException {
        String line = String.join(" ", argv);
        if (argv.get(0).equals("systemd-run")) {
            int start = argv.indexOf("/bin/sh");
            return underSystemd(
                    argv.get(start + 2),
                    argv.stream()
                            .skip(start + 4L)
                            .map(word -> word.replace("$$", "$"))
                            .toList());
        } else if (line.contains("LoadState")) {
            return new Output(0, unitLoaded ? "LoadState=loaded" : "LoadState=not-found");
        } else if (line.contains("MainPID")) {
            return new Output(0, "MainPID=" + (kubeletStaysUp.test(read("/usr/bin/kubelet")) ? 7 : ++restarts));
        } else if (line.contains("command -v")) {
            String place = "/usr/bin/" + argv.get(argv.size() - 1);
            return new Output(Files.exists(path(place)) ? 0 : 1, place);
        } else if (argv.get(0).startsWith("/") && argv.get(1).endsWith("version")) {
            return new Output(0, read(argv.get(0)));
        }
        return program.run(argv);
    }

    private Output underSystemd(String step, List<String> argv) throws IOException {
        Files.createDirectories(path(step));
        ran.add(String.join(" ", argv));
        if (!rebootsDuringCommands) {
            Output output = program.run(argv);
            write(step + "/output", output.text());
            write(step + "/exit", output.exitCode() + "\n");
        }
        return new Output(0, "");
    }

    @Override
    public Path path(String absolutePath) throws IOException {
        return folder.path(absolutePath);
    }

    @Override
    public void pause(Duration duration) {}

    @Override
    public void log(String line) {}

    @Override
    public Map<String, String> environment() {
        return Map.of();
    }

    @Override
    public boolean simulated() {
        return false;
    }
}
