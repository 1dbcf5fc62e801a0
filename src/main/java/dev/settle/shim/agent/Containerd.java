package dev.settle.shim.agent;

import dev.settle.host.Causes;
import dev.settle.host.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The containerd that serves this node's kubelet.
 *
 * @param running the type of each runtime that it has loaded, by handler; none in the sandbox
 */
record Containerd(Distro distro, ConfigLayout config, String socket, Map<String, String> running) {

    /** Several configs may lie on a node, from Docker or an earlier distribution. The one whose CRI answers counts. */
    static Containerd find(Host host, Cri cri, ShimRequest request) throws IOException {
        String chosen = request.configPath();
        List<String> paths = chosen != null
                ? List.of(chosen)
                : Arrays.stream(Distro.values()).map(Distro::config).toList();
        List<String> problems = new ArrayList<>();
        for (String path : paths) {
            if (host.has(source(host, path))) {
                try {
                    return at(path, host, cri, request);
                } catch (IOException e) {
                    problems.add(Causes.of(e));
                }
            }
        }
        throw new IOException(
                problems.isEmpty()
                        ? "containerd's config is not at " + String.join(" or ", paths) + "; set the Shim's configPath"
                        : problems.stream().distinct().collect(Collectors.joining("; ")));
    }

    /** If a rendered config has been cleared away, a template that is plain TOML says what it was. */
    private static String source(Host host, String path) throws IOException {
        return Distro.withConfig(path).rendersConfig() && !host.has(path) ? path + ".tmpl" : path;
    }

    private static Containerd at(String path, Host host, Cri cri, ShimRequest request) throws IOException {
        Distro distro = Distro.withConfig(path);
        ConfigFile root = ConfigFile.of(path, ConfigFile.readText(host, source(host, path)));
        // The distributions name the socket on containerd's command line, which wins.
        String socket =
                root.document().socket().filter(named -> distro == Distro.PLAIN).orElse(distro.socket());
        Map<String, String> running;
        try {
            running = host.simulated() ? Map.of() : cri.runtimes(host.path(socket));
        } catch (IOException e) {
            throw new IOException(
                    "the containerd of " + path + " does not answer at " + socket + ": " + Causes.of(e), e);
        }
        return new Containerd(distro, ConfigLayout.read(host, distro, root, request), socket, running);
    }
}
