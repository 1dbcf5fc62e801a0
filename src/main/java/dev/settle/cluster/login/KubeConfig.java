package dev.settle.cluster.login;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Login;
import dev.settle.cluster.Names;
import dev.settle.cluster.Spelling;
import dev.settle.cluster.yaml.Budget;
import dev.settle.cluster.yaml.Texts;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Kubeconfig files, merged: the first to define a name, or the current context, wins. */
public final class KubeConfig {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    private final Login.Options options;
    private final Map<String, Entry> clusters = new TreeMap<>();
    private final Map<String, Entry> users = new TreeMap<>();
    private final Map<String, Entry> contexts = new TreeMap<>();
    private String current = "";

    private KubeConfig(Login.Options options) {
        this.options = options;
    }

    public static KubeConfig load(Login.Options options) {
        KubeConfig config = new KubeConfig(options);
        for (Path file : config.files()) {
            if (options.kubeconfig() != null || Files.exists(file)) {
                config.merge(file);
            }
        }
        return config;
    }

    private List<Path> files() {
        if (options.kubeconfig() != null) {
            return List.of(options.kubeconfig());
        }
        return variable("KUBECONFIG")
                .map(list -> Arrays.stream(list.split(File.pathSeparator))
                        .filter(name -> !name.isEmpty())
                        .map(Path::of)
                        .toList())
                .or(() -> variable("HOME").map(home -> List.of(Path.of(home, ".kube", "config"))))
                .orElse(List.of());
    }

    private void merge(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            Budget budget = new Budget();
            List<Document> documents =
                    Texts.parse(Texts.read(in, file.toString(), budget), file.toString(), false, budget);
            if (documents.isEmpty()) {
                return;
            }
            Document first = documents.get(0);
            if (!first.json().isObject() || !List.of("", "Config").contains(first.kind())) {
                throw new BadInputException(file + ": not a kubeconfig");
            }
            merge(first.json(), "cluster", file, clusters);
            merge(first.json(), "user", file, users);
            merge(first.json(), "context", file, contexts);
            current = current.isEmpty() ? first.json().path("current-context").asText("") : current;
        } catch (IOException e) {
            throw Texts.unreadable("kubeconfig " + file, e);
        }
    }

    private static void merge(JsonNode config, String what, Path file, Map<String, Entry> into) {
        for (JsonNode named : config.path(what + "s")) {
            String name = named.path("name").asText();
            into.putIfAbsent(name, new Entry(what + " \"" + name + "\"", named.path(what), file));
        }
    }

    public List<String> contexts() {
        return List.copyOf(contexts.keySet());
    }

    public Target target() {
        return target(SERVICE_ACCOUNT);
    }

    Target target(Path serviceAccount) {
        String name = given(options.context()).orElse(current);
        if (name.isEmpty()) {
            return inCluster(serviceAccount).orElseThrow(this::noContext);
        }
        Entry context = contexts.get(name);
        if (context == null) {
            throw new BadInputException("there is no context " + Spelling.quote(name) + " in " + searched()
                    + Spelling.hint(name, contexts.keySet()));
        }
        Entry user = context.text("user").isPresent()
                ? named(context, "user", users)
                : new Entry("user", Json.object(), context.file());
        return new Target(name, namespace(context.text("namespace")), named(context, "cluster", clusters), user);
    }

    private static Entry named(Entry context, String what, Map<String, Entry> entries) {
        String name = context.text(what).orElse("");
        Entry entry = entries.get(name);
        if (entry == null) {
            throw context.refusal(
                    "there is no " + what + " " + Spelling.quote(name) + Spelling.hint(name, entries.keySet()));
        }
        return entry;
    }

    private Optional<Target> inCluster(Path account) {
        Optional<String> host =
                variable("KUBERNETES_SERVICE_HOST").map(name -> name.contains(":") ? "[" + name + "]" : name);
        Path token = account.resolve("token");
        if (host.isEmpty() || !contexts.isEmpty() || options.kubeconfig() != null || !Files.exists(token)) {
            return Optional.empty();
        }
        String server = "https://" + host.get() + ":"
                + variable("KUBERNETES_SERVICE_PORT").orElse("443");
        Entry pod = new Entry(
                "service account",
                Json.object(
                        "server", server,
                        "certificate-authority", "ca.crt",
                        "tokenFile", "token",
                        "namespace", "namespace"),
                token);
        Optional<String> own = variable("POD_NAMESPACE")
                .or(() -> pod.contentOf("namespace").map(bytes -> new String(bytes, StandardCharsets.UTF_8).strip()));
        return Optional.of(new Target("in-cluster", namespace(own), pod, pod));
    }

    private String namespace(Optional<String> ofContext) {
        String namespace = given(options.namespace()).or(() -> ofContext).orElse("default");
        if (!Names.isDnsLabel(namespace)) {
            throw new BadInputException(Spelling.quote(namespace) + " is not a valid namespace name");
        }
        return namespace;
    }

    private BadInputException noContext() {
        return new BadInputException(
                contexts.isEmpty()
                        ? "no cluster is configured in " + searched()
                                + "; pass --kubeconfig or set KUBECONFIG, or add --sandbox to try a local one"
                        : "no current context is set in " + searched() + "; pass --context with one of: "
                                + String.join(", ", contexts.keySet()));
    }

    private String searched() {
        return files().isEmpty()
                ? "any kubeconfig"
                : files().stream().map(Path::toString).collect(Collectors.joining(", "));
    }

    private Optional<String> variable(String name) {
        return given(options.environment().get(name));
    }

    private static Optional<String> given(@Nullable String text) {
        return Optional.ofNullable(text).filter(value -> !value.isEmpty());
    }
}
