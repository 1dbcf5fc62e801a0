package dev.settle.shim.agent;

import dev.settle.host.Host;
import dev.settle.host.Sha256;
import dev.settle.shim.agent.ShimRequest.Operation;
import dev.settle.testing.Archives;
import dev.settle.testing.FileServer;
import java.io.IOException;
import java.util.Map;

/** Builds a request and runs the agent on it. */
final class Ask {
    static final String BINARY = "/opt/rcm/bin/containerd-shim-spin-v2";
    static final String STATE = "/opt/rcm/rcm-lock.json";

    String shim = "spin-v2";
    String handler = "spin-v2";
    String url;
    String sha256;
    Map<String, String> options = Map.of();
    String installDir = "/opt/rcm";
    String configPath;
    String containerd = "containerd://1.7.27";

    private final FileServer server;

    Ask(FileServer server) {
        this.server = server;
        binary("one");
    }

    Ask named(String name) {
        shim = name;
        handler = name;
        return this;
    }

    Ask binary(String content) {
        byte[] archive = Archives.of("containerd-shim-spin-v2", content);
        sha256 = Sha256.of(archive);
        url = server.serve("/" + sha256, archive);
        return this;
    }

    String install(Host host) throws IOException {
        return run(Operation.INSTALL, host);
    }

    String uninstall(Host host) throws IOException {
        return run(Operation.UNINSTALL, host);
    }

    String run(Operation operation, Host host) throws IOException {
        ShimAgent agent = host instanceof Cri cri ? new ShimAgent(cri) : new ShimAgent();
        return agent.run(
                new ShimRequest(operation, shim, handler, url, sha256, options, installDir, configPath, containerd),
                host);
    }
}
