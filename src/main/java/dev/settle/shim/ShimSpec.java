package dev.settle.shim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Shape;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Toleration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record ShimSpec(
        @Doc("The labels of the nodes that get the shim. Empty means every node.")
        Map<String, String> nodeSelector,

        FetchStrategy fetchStrategy,
        RuntimeClass runtimeClass,
        RolloutStrategy rolloutStrategy,

        @Doc("The runtime's options in containerd's config. Each value is a TOML literal.")
        Map<String, String> containerdRuntimeOptions,

        @Doc("Given to the RuntimeClass, so that its pods run on tainted nodes. The agent tolerates every taint.")
        @Shape(Toleration.class)
        List<JsonNode> tolerations,

        @Doc("Secrets in settle's namespace for pulling the agent's image.")
        List<LocalName> imagePullSecrets,

        @Doc("A ConfigMap in settle's namespace whose entries become the agent's variables, such as HTTPS_PROXY.")
        @Nullable
        String downloaderConfigMap,

        @Doc("The key of a taint that is taken off each node once it has the shim.") @Nullable
        String startupTaint,

        @Doc("Where the binary goes on the node. Default: /opt/rcm, or /opt/kwasm in runtime.kwasm.sh.") @Nullable
        String installDir,

        @Doc("containerd's config file on the node. Default: found by distribution.") @Nullable
        String configPath,

        @Doc("How long one node may take. Default: 15m.") @Nullable
        Duration nodeTimeout,

        @Doc("How long finished Jobs stay. Default: 3600.") @Nullable
        Integer ttlSecondsAfterFinished,

        @Doc("Orphan leaves the nodes and the RuntimeClass as they are when the Shim is deleted. Default: Delete.")
        @Nullable
        DeletionPolicy deletionPolicy) {

    public record FetchStrategy(
            @Doc("Not used.") @Nullable String type,

            @Doc("One archive for every architecture. Ignored if there are platforms.") @Nullable
            AnonHttp anonHttp,

            @Doc("An archive for each architecture. The first match wins.")
            List<Platform> platforms) {}

    public record AnonHttp(
            @Doc("The URL of a gzip tar.") String location,
            @Doc("The archive's SHA-256.") @Nullable String sha256) {}

    public record Platform(
            Os os,
            Arch arch,
            @Doc("The URL of a gzip tar.") String location,
            @Doc("The archive's SHA-256.") @Nullable String sha256) {}

    public record RuntimeClass(
            String name,

            @Doc("The name that containerd knows the runtime by.")
            String handler,

            @Doc(
                    "False lets pods onto nodes that do not have the shim yet, which an autoscaler may need. Default: true.")
            @Nullable
            Boolean requireProvisioned) {}

    public record RolloutStrategy(
            @Doc(
                    "recreate changes all workers at once; rolling changes a few at a time and halts at the first failure.")
            Strategy type,

            @Nullable Rolling rolling) {}

    public record Rolling(
            @Doc("How many nodes at a time: a count, or a percentage such as 10%. Default: 1.")
            @Shape(IntOrString.class)
            @Nullable
            JsonNode maxUpdate) {}

    public record LocalName(String name) {}

    public enum Strategy {
        recreate,
        rolling
    }

    public enum Os {
        linux
    }

    public enum Arch {
        amd64,
        arm64,
        x86_64,
        aarch64;

        /** Nodes use Go's names; releases often use uname's. */
        boolean fits(String nodeArchitecture) {
            List<String> names =
                    this == amd64 || this == x86_64 ? List.of("amd64", "x86_64") : List.of("arm64", "aarch64");
            return names.stream().anyMatch(nodeArchitecture::equalsIgnoreCase);
        }
    }

    public enum DeletionPolicy {
        Delete,
        Orphan
    }
}
