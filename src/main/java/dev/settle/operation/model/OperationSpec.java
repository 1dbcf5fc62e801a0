package dev.settle.operation.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Shape;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Exactly one of {@code upgrade}, {@code renewCertificates} and {@code custom} is set. */
public record OperationSpec(
        @Doc("Holds the work before its next command.") boolean paused,

        @Doc(
                "Auto (the default) runs straight through, Controlled waits for approval before each command, and DryRun only checks.")
        @Nullable
        Mode executionMode,

        @Doc("Upgrades the cluster with kubeadm.") @Nullable Upgrade upgrade,
        @Doc("Renews the control plane's certificates.") Action.@Nullable Renew renewCertificates,
        @Doc("Runs your own commands on nodes.") @Nullable Custom custom,

        @Doc("Which workers take part, and how many at a time.") @Nullable
        Workers workers,

        @Doc("How long each node must stay Ready before the next one starts.") @Nullable
        Duration soak,

        @Doc("How nodes are drained. It may be changed while the operation runs.") @Nullable
        DrainPolicy drain,

        @Doc("When work on a node may start. It may be changed while the operation runs.") @Nullable
        Window window,

        @Doc("Secrets in settle's namespace for pulling the agent's image.")
        List<String> imagePullSecrets) {

    public enum Mode {
        Auto,
        Controlled,
        DryRun
    }

    public record Upgrade(
            @Doc("The release to reach, such as v1.34.3.") String kubernetesVersion,

            @Doc("The new binaries are already in place on every node.")
            boolean local,

            @Doc("Also confirms that kube-proxy moved once every API server had.")
            boolean upgradeKubeProxyAtLast,

            @Doc("A mirror laid out as BASE/vX.Y.Z/bin/linux/ARCH/NAME, with NAME.sha256.") @Nullable
            String releaseURL,

            @Doc("Installs from the nodes' own package repositories instead.") @Nullable
            PackageManager packageManager,

            @Doc("The release to use for each minor on the way; otherwise its .0 release.")
            List<String> via,

            @Doc("kubeadm's checks whose failure is only a warning.")
            List<String> ignorePreflightErrors) {

        public Action.Release release(Version version) {
            return new Action.Release(version.toString(), local, releaseURL, packageManager);
        }
    }

    public record Custom(
            @Doc("Groups, which run in this order.") List<Entry> workflow) {}

    /** A whole RuntimeTaskGroup, of which the name, the annotations and the spec count. */
    public record Entry(
            @Nullable String apiVersion,
            @Nullable String kind,
            @Shape(ObjectMeta.class) @Nullable JsonNode metadata,
            GroupSpec spec,
            @Nullable JsonNode status) {

        public String name() {
            return metadata == null ? "group" : metadata.path("name").asText("group");
        }

        public Map<String, String> annotations() {
            return metadata == null ? Map.of() : Json.strings(metadata.path("annotations"));
        }
    }

    public record Workers(
            @Doc("Only these workers, such as canaries.") @Shape(LabelSelector.class) @Nullable
            JsonNode selector,

            @Doc("How many workers at a time; 1 by default.") @Nullable
            Integer concurrency,

            @Doc("A node label, such as the zone. Workers that differ in it are never worked on together.") @Nullable
            String topologyKey) {}

    public static OperationSpec of(KubeObject operation) {
        return operation.spec(OperationSpec.class);
    }

    public Workers workersOrAll() {
        return workers == null ? new Workers(null, null, null) : workers;
    }

    /** How long a node must stay Ready, if for any time at all. */
    public Optional<Duration> soakTime() {
        return Optional.ofNullable(soak).filter(time -> !time.isZero());
    }
}
