package dev.settle.cli;

import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Api;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Names;
import dev.settle.reconcile.View;
import dev.settle.reconcile.engine.Settings;
import dev.settle.reconcile.engine.Snapshot;
import dev.settle.sandbox.ControlPlane;
import dev.settle.sandbox.Sandbox;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One command's connection to its cluster. It connects on first use, so bad input is refused before that. */
public final class Session implements Closeable {
    private final Terminal terminal;
    private final ClusterOptions options;
    private final Reports reports;
    private @Nullable Sandbox sandbox;
    private @Nullable Api api;

    Session(Terminal terminal, ClusterOptions options, Reports reports) {
        this.terminal = terminal;
        this.options = options;
        this.reports = reports;
        if (options.sandbox && (options.context != null || options.kubeconfig != null)) {
            throw new BadInputException("--sandbox names the cluster itself; leave out --context and --kubeconfig");
        }
        for (String name :
                List.of(options.systemNamespace, options.namespace == null ? "default" : options.namespace)) {
            if (!Names.isDnsLabel(name)) {
                throw new BadInputException("\"" + name + "\" is not a valid name for a namespace");
            }
        }
    }

    public Terminal terminal() {
        return terminal;
    }

    /** What {@code --junit} and {@code --summary} will say. Every run adds its objects by itself. */
    public Reports reports() {
        return reports;
    }

    public synchronized Api api() {
        if (api == null) {
            Path kubeconfig = sandbox().map(Sandbox::kubeconfig).orElse(options.kubeconfig);
            api = new Api(Login.connect(new Login.Options(
                    kubeconfig,
                    options.context,
                    options.namespace,
                    options.as,
                    options.asGroups,
                    terminal.environment())));
        }
        return api;
    }

    /** Present under {@code --sandbox}. */
    public synchronized Optional<Sandbox> sandbox() {
        if (options.sandbox && sandbox == null) {
            try {
                sandbox = Sandbox.use(Features.agents(), terminal.environment(), terminal::say);
            } catch (IOException e) {
                throw new UncheckedIOException(String.valueOf(e.getMessage()), e);
            }
        }
        return Optional.ofNullable(sandbox);
    }

    public boolean isSandbox() {
        return options.sandbox || api().connection().context().equals(ControlPlane.CONTEXT);
    }

    /** From {@code -n}, or else the context. */
    public String namespace() {
        return explicitNamespace()
                .orElseGet(
                        () -> options.sandbox ? "default" : api().connection().namespace());
    }

    public Optional<String> explicitNamespace() {
        return Optional.ofNullable(options.namespace);
    }

    public String systemNamespace() {
        return options.systemNamespace;
    }

    /** From the flag or the environment, so it needs no cluster. */
    public Optional<String> namedAgentImage() {
        return Optional.ofNullable(options.agentImage)
                .or(() -> Optional.ofNullable(terminal.environment().get("SETTLE_AGENT_IMAGE")))
                .filter(name -> !name.isBlank());
    }

    public Settings settings() {
        Optional<String> image =
                namedAgentImage().or(() -> Optional.of(Sandbox.AGENT_IMAGE).filter(any -> isSandbox()));
        Settings settings = Settings.of(options.systemNamespace, image);
        return Optional.ofNullable(terminal.environment().get("SETTLE_LEASE_SECONDS"))
                .map(Session::leaseTime)
                .map(settings::withLeaseTime)
                .orElse(settings);
    }

    private static Duration leaseTime(String seconds) {
        if (!seconds.matches("[1-9]\\d{0,3}")) {
            throw new BadInputException("SETTLE_LEASE_SECONDS must be a whole number of seconds from 1 to 9999");
        }
        return Duration.ofSeconds(Long.parseLong(seconds));
    }

    /** A new snapshot of the cluster: each source is listed once. */
    public View view() {
        return Snapshot.of(api(), settings());
    }

    /** Reads and checks the files of {@code -f}. */
    public ManifestSet read(List<String> files) {
        return ManifestSet.read(files, terminal.in(), Features.reconcilers(), namespace(), options.namespace != null);
    }

    /** Checks objects that were made from flags. */
    public ManifestSet made(List<KubeObject> objects) {
        return ManifestSet.of(objects, Features.reconcilers());
    }

    /** @throws BadInputException if it does not exist */
    public KubeObject require(Kind kind, String name) {
        String where = kind.namespaced() ? " in namespace " + namespace() : "";
        return api().get(kind.ref(namespace(), name))
                .orElseThrow(() -> new BadInputException("there is no " + kind.name() + " named " + name + where));
    }

    @Override
    public synchronized void close() throws IOException {
        if (api != null) {
            api.close();
        }
        if (sandbox != null) {
            sandbox.close();
        }
    }
}
