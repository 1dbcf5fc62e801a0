package dev.settle.cli;

import dev.settle.cli.print.Interrupt;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.login.WarmUp;
import dev.settle.sandbox.EchoServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarFile;
import okhttp3.OkHttpClient;

/** The run that install.sh records its start-up cache from: the common commands, against no real cluster. */
final class Rehearsal {
    private static final List<String> COMMANDS = List.of(
            "--help",
            "apply --help",
            "__complete s",
            "validate -f -",
            "apply -f - --timeout 20s",
            "plan -f -",
            "status",
            "status -o json",
            "shim status",
            "operation status rehearsal",
            "kubebench results rehearsal",
            "executor run rehearsal --timeout 20s --keep-running",
            "executor list",
            "webhook deliveries rehearsal",
            "queue sync",
            "queue nodes");

    private Rehearsal() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        WarmUp.start();
        Terminal real = Terminal.ofProcess();
        run(real.out(), real.err());
        loadHttp2();
        System.exit(0);
    }

    /** The commands that failed, and so left part of their code out of the cache. */
    static List<String> run(PrintWriter out, PrintWriter err) throws IOException {
        List<String> failed = new ArrayList<>();
        Path kubeconfig = Files.createTempFile("settle-rehearsal-", "");
        Path store = Files.createTempFile("settle-rehearsal-", ".db");
        Map<String, String> environment = Map.of("KUBECONFIG", kubeconfig.toString(), "SETTLE_STORE", store.toString());
        try (EchoServer server = new EchoServer()) {
            Files.writeString(kubeconfig, server.kubeconfig());
            for (String command : COMMANDS) {
                InputStream in = Objects.requireNonNull(Rehearsal.class.getResourceAsStream("rehearsal.yaml"));
                Terminal terminal = new Terminal(
                        in, out, err, environment, 0, question -> Optional.empty(), new Interrupt(), "settle");
                if (Main.run(List.of(command.split(" ", -1)), terminal) != 0) {
                    failed.add(command);
                }
            }
        } finally {
            Files.delete(kubeconfig);
            Files.delete(store);
        }
        return failed;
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
