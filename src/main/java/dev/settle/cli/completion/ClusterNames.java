package dev.settle.cli.completion;

import dev.settle.cli.Features;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Source;
import dev.settle.sandbox.SandboxHome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Names from the cluster that a half-typed command points at. What cannot be read gives none, because an error in
 * the middle of a command line helps nobody.
 *
 * @param given the options typed so far, by their long names
 */
record ClusterNames(Map<String, String> given, Map<String, String> environment) {
    List<String> contexts() {
        try {
            return login().map(Login::contexts).orElse(List.of());
        } catch (BadInputException | IOException e) {
            return List.of();
        }
    }

    List<String> objects(String kindName) {
        try {
            return login().map(options -> objects(options, kindName)).orElse(List.of());
        } catch (ApiException | BadInputException | IOException e) {
            return List.of();
        }
    }

    private static List<String> objects(Login.Options options, String kindName) {
        try (Api api = new Api(Login.connect(options))) {
            return kinds(kindName)
                    .flatMap(kind -> list(api, kind).stream())
                    .map(KubeObject::name)
                    .distinct()
                    .sorted()
                    .toList();
        }
    }

    private static List<KubeObject> list(Api api, Kind kind) {
        try {
            return api.list(Source.of(kind).in(api.connection().namespace()).keeping(Fields.of()));
        } catch (ApiException e) {
            // The same kind may be served in another group.
            if (e.isNotFound() || e.isForbidden()) {
                return List.of();
            }
            throw e;
        }
    }

    private static Stream<Kind> kinds(String name) {
        Stream<Kind> own = Features.reconcilers().stream()
                .map(reconciler -> reconciler.definition().kind());
        return Stream.concat(Stream.of(Kind.NAMESPACE, Kind.NODE), own)
                .filter(kind -> kind.name().equals(name));
    }

    /** Empty for a sandbox that is not up: a key press must not start one. */
    private Optional<Login.Options> login() throws IOException {
        Optional<Path> kubeconfig = given.containsKey("--sandbox")
                ? new SandboxHome(environment).running().map(folder -> folder.resolve("kubeconfig"))
                : Optional.ofNullable(given.get("--kubeconfig")).map(this::expanded);
        if (given.containsKey("--sandbox") && kubeconfig.isEmpty()) {
            return Optional.empty();
        }
        List<String> groups = Stream.ofNullable(given.get("--as-group")).toList();
        return Optional.of(new Login.Options(
                kubeconfig.orElse(null),
                given.get("--context"),
                given.get("--namespace"),
                given.get("--as"),
                groups,
                environment));
    }

    /** The shell has not expanded these words yet. */
    private Path expanded(String file) {
        return file.startsWith("~/") ? Path.of(environment.getOrDefault("HOME", ""), file.substring(2)) : Path.of(file);
    }
}
