package dev.settle.host;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The machine that this process runs on. With {@link #ROOT_VARIABLE} set, that is the node under a privileged pod
 * that shares its process namespace; without, it is the pod itself.
 */
public final class NodeHost implements Host {
    /** Names the folder where the node's root is mounted. */
    public static final String ROOT_VARIABLE = "SETTLE_HOST_ROOT";

    private static final List<String> ENTER_NODE = List.of("nsenter", "-t", "1", "-m", "-u", "-i", "-n", "--");
    // None of the pod's variables go along: they hold the request, and would point kubectl at the pod's Service.
    private static final Map<String, String> NODE_ENVIRONMENT = Map.of(
            "PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/bin:/snap/bin",
            "HOME", "/root",
            "LC_ALL", "C");

    private final Map<String, String> environment;
    private final PrintWriter log;
    private final boolean onNode;
    private final Path root;

    public NodeHost(Map<String, String> environment, PrintWriter log) {
        String mount = environment.getOrDefault(ROOT_VARIABLE, "");
        this.environment = Map.copyOf(environment);
        this.log = log;
        this.onNode = !mount.isEmpty();
        this.root = Path.of(onNode ? mount : "/").toAbsolutePath().normalize();
    }

    @Override
    public Path path(String absolutePath) throws IOException {
        return HostPaths.resolve(root, absolutePath);
    }

    @Override
    public Output run(List<String> command, Duration limit) throws IOException {
        List<String> whole = new ArrayList<>(onNode ? ENTER_NODE : List.of());
        whole.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(whole);
        builder.environment().clear();
        builder.environment().putAll(onNode ? NODE_ENVIRONMENT : environment);
        return Programs.run(builder, command.get(0), limit);
    }

    @Override
    public void pause(Duration duration) throws IOException {
        sleep(duration);
    }

    static void sleep(Duration duration) throws InterruptedIOException {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the agent was stopped");
        }
    }

    @Override
    public void log(String line) {
        log.println(line);
        log.flush();
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public boolean simulated() {
        return false;
    }
}
