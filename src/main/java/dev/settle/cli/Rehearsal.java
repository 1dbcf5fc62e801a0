package dev.settle.cli;

import dev.settle.cli.print.Interrupt;
import dev.settle.cli.print.Terminal;
import dev.settle.sandbox.EchoServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import okhttp3.OkHttpClient;

/** The run that install.sh records its start-up cache from: the common commands, against no real cluster. */
final class Rehearsal {
    private static final String SHIM = """
            apiVersion: runtime.spinkube.dev/v1alpha1
            kind: Shim
            metadata: {name: rehearsal}
            spec:
              fetchStrategy:
                type: anonymousHttp
                anonHttp: {location: "https://example.invalid/shim.tar.gz"}
              runtimeClass: {name: rehearsal, handler: rehearsal}
              rolloutStrategy: {type: recreate}
            """;
    private static final List<String> COMMANDS = List.of(
            "--help",
            "apply --help",
            "__complete s",
            "validate -f -",
            "apply -f - --timeout 3s",
            "plan -f -",
            "status",
            "status -o json",
            "shim status",
            "queue sync",
            "queue nodes");

    private Rehearsal() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Path kubeconfig = Files.createTempFile("settle-rehearsal-", "");
        Path store = Files.createTempFile("settle-rehearsal-", ".db");
        try (EchoServer server = new EchoServer()) {
            Files.writeString(kubeconfig, server.kubeconfig());
            Terminal real = Terminal.ofProcess();
            for (String command : COMMANDS) {
                InputStream in = new ByteArrayInputStream(SHIM.getBytes(StandardCharsets.UTF_8));
                Map<String, String> environment =
                        Map.of("KUBECONFIG", kubeconfig.toString(), "SETTLE_STORE", store.toString());
                Terminal terminal = new Terminal(
                        in,
                        real.out(),
                        real.err(),
                        environment,
                        0,
                        question -> Optional.empty(),
                        new Interrupt(),
                        "settle");
                Main.run(List.of(command.split(" ", -1)), terminal);
            }
        } finally {
            Files.delete(kubeconfig);
            Files.delete(store);
        }
        loadHttp2();
        System.exit(0);
    }

    /** A real API server speaks HTTP/2, and the JDK's server does not. */
    private static void loadHttp2() throws IOException, ClassNotFoundException {
        Path jar = Path.of(URI.create(OkHttpClient.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        try (JarFile classes = new JarFile(jar.toFile())) {
            for (String name : classes.stream().map(entry -> entry.getName()).toList()) {
                if (name.startsWith("okhttp3/internal/http2/") && name.endsWith(".class")) {
                    Class.forName(name.replace(".class", "").replace('/', '.'));
                }
            }
        }
    }
}
