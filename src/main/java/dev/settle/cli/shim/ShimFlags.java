package dev.settle.cli.shim;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.shim.ShimApi;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The common case of a Shim, as flags. */
final class ShimFlags {
    @Option(names = "--url", order = 1, paramLabel = "URL", description = "A gzip tar that holds the shim's binary.")
    private @Nullable String url;

    @Option(names = "--sha256", order = 2, paramLabel = "HEX", description = "The archive's digest.")
    private @Nullable String sha256;

    @Option(
            names = {"-l", "--selector"},
            order = 3,
            paramLabel = "KEY=VALUE",
            description = "The nodes' labels (default: every node).")
    private List<Selector> selectors = new ArrayList<>();

    @Option(
            names = "--arch",
            order = 4,
            paramLabel = "ARCH",
            description = "Refuse nodes of another architecture than amd64 or arm64.")
    private @Nullable String arch;

    @Option(
            names = "--max-update",
            order = 5,
            paramLabel = "N",
            description = "Nodes at a time: a count or a percentage (default: 1).")
    private @Nullable String maxUpdate;

    @Option(
            names = "--runtime-class",
            order = 6,
            paramLabel = "NAME",
            description = "The RuntimeClass's name (default: NAME).")
    private @Nullable String runtimeClass;

    @Option(
            names = "--handler",
            order = 7,
            paramLabel = "NAME",
            description = "containerd's name for the runtime (default: NAME).")
    private @Nullable String handler;

    @Option(
            names = "--option",
            order = 8,
            paramLabel = "KEY=TOML",
            description = "A runtime option, such as SystemdCgroup=true; repeatable.")
    private Map<String, String> options = new LinkedHashMap<>();

    boolean isUsed() {
        return !selectors.isEmpty()
                || !options.isEmpty()
                || Stream.of(url, sha256, arch, maxUpdate, runtimeClass, handler)
                        .anyMatch(Objects::nonNull);
    }

    KubeObject toShim(String name) {
        if (url == null || sha256 == null || sha256.isEmpty()) {
            throw new BadInputException(
                    "--url and --sha256 are both needed: the archive runs as root on every node that gets it");
        }
        Object fetch = arch == null
                ? Json.object("anonHttp", Json.object("location", url, "sha256", sha256))
                : Json.object(
                        "platforms",
                        List.of(Json.object("os", "linux", "arch", arch, "location", url, "sha256", sha256)));
        String limit = Objects.requireNonNullElse(maxUpdate, "1");
        return KubeObject.of(
                ShimApi.SPINKUBE.kind().ref("", name),
                "spec",
                Json.object(
                        "nodeSelector", selectors.isEmpty() ? null : labels(),
                        "fetchStrategy", fetch,
                        "runtimeClass", Json.object(
                                "name", Objects.requireNonNullElse(runtimeClass, name),
                                "handler", Objects.requireNonNullElse(handler, name)),
                        "rolloutStrategy", Json.object(
                                "type", "rolling",
                                "rolling",
                                Json.object("maxUpdate", limit.matches("\\d{1,9}") ? Integer.valueOf(limit) : limit)),
                        "containerdRuntimeOptions", options.isEmpty() ? null : options));
    }

    private Map<String, String> labels() {
        Map<String, String> labels = new LinkedHashMap<>();
        for (Selector selector : selectors) {
            // An unset shell variable must not select every node.
            if (selector.terms().isEmpty()) {
                throw new BadInputException("-l is empty; leave it out to select every node");
            }
            for (Selector.Term term : selector.terms()) {
                if (term.operator() != Selector.Operator.In
                        || term.values().size() != 1
                        || labels.put(term.key(), term.values().get(0)) != null) {
                    throw new BadInputException(
                            "-l " + term + ": a Shim selects nodes by key=value only, each key once");
                }
            }
        }
        return labels;
    }
}
