package dev.settle.cli.operation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.operation.Operations;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.PackageManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that stand for the spec of an upgrade or a renewal. */
final class SpecFlags {
    @Option(
            names = "--upgrade",
            order = 10,
            paramLabel = "VERSION",
            description = "Upgrade to this release, such as v1.34.3.")
    private @Nullable String version;

    @Option(
            names = "--release-url",
            order = 11,
            paramLabel = "URL",
            description =
                    "A mirror with URL/vX.Y.Z/bin/linux/ARCH/NAME and NAME.sha256 (default: https://dl.k8s.io/release).")
    private @Nullable String releaseUrl;

    @Option(names = "--local", order = 12, description = "The new binaries are already in place on every node.")
    private boolean local;

    @Option(
            names = "--package-manager",
            order = 13,
            paramLabel = "NAME",
            description = "Install with apt or yum, from the nodes' own repositories.")
    private @Nullable PackageManager packageManager;

    @Option(
            names = "--via",
            order = 14,
            split = ",",
            paramLabel = "VERSION",
            description = "The release for a minor on the way (default: its first).")
    private List<String> via = new ArrayList<>();

    @Option(
            names = "--ignore-preflight-errors",
            order = 15,
            split = ",",
            paramLabel = "CHECK",
            description = "Passed to kubeadm.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--renew-certificates", order = 20, description = "Renew the control plane's certificates.")
    private boolean renew;

    @Option(
            names = "--certificate",
            order = 21,
            split = ",",
            paramLabel = "NAME",
            description = "Renew only these, such as apiserver.")
    private List<String> certificates = new ArrayList<>();

    @Option(
            names = "--expiring-within-days",
            order = 22,
            paramLabel = "DAYS",
            description = "Renew only what expires this soon.")
    private @Nullable Integer days;

    @Option(
            names = "--mode",
            order = 30,
            paramLabel = "MODE",
            description =
                    "Auto (default); Controlled, to approve each step; or DryRun, to run the checks on the nodes.")
    private OperationSpec.Mode mode = OperationSpec.Mode.Auto;

    @Option(
            names = "--soak",
            order = 31,
            paramLabel = "TIME",
            description = "How long each node must stay Ready before the next starts.")
    private @Nullable Duration soak;

    @Option(
            names = {"-l", "--selector"},
            order = 32,
            paramLabel = "SELECTOR",
            description = "Upgrade only these workers, after the control plane.")
    private @Nullable Selector selector;

    @Option(names = "--concurrency", order = 33, paramLabel = "N", description = "Workers at a time (default: 1).")
    private @Nullable Integer concurrency;

    @Option(
            names = "--drain-timeout",
            order = 40,
            paramLabel = "TIME",
            description = "How long evictions may be held up (default: 10m).")
    private @Nullable Duration drainTimeout;

    @Option(names = "--force", order = 41, description = "Also evict pods that no controller would replace.")
    private boolean force;

    @Option(
            names = "--delete-emptydir-data",
            order = 42,
            description = "Also evict pods with emptyDir volumes, whose data is lost.")
    private boolean deleteEmptyDirData;

    @Option(
            names = "--wait-for",
            order = 43,
            paramLabel = "SELECTOR",
            description = "Let these pods finish instead of evicting them.")
    private @Nullable Selector waitFor;

    /** Named after what it does; {@link Operations#named} makes the name unique. */
    KubeObject operation() {
        ObjectNode upgrade = given(
                "kubernetesVersion",
                version,
                "releaseURL",
                releaseUrl,
                "local",
                local,
                "packageManager",
                packageManager,
                "via",
                via,
                "ignorePreflightErrors",
                ignored);
        ObjectNode renewal = given("commands", certificates, "expiringWithinDays", days);
        ObjectNode workers = given("selector", labelSelector(selector), "concurrency", concurrency);
        ObjectNode drain = given(
                "timeout",
                drainTimeout,
                "force",
                force,
                "deleteEmptyDirData",
                deleteEmptyDirData,
                "waitFor",
                labelSelector(waitFor));
        if (renew == (version != null)) {
            throw new BadInputException("give one of -f FILE, --upgrade VERSION and --renew-certificates");
        } else if (renew && Stream.of(upgrade, workers, drain).anyMatch(fields -> !fields.isEmpty())) {
            throw new BadInputException(
                    "the flags for releases, workers and drains go with --upgrade, not with --renew-certificates");
        } else if (!renew && !renewal.isEmpty()) {
            throw new BadInputException("--certificate and --expiring-within-days go with --renew-certificates");
        }
        ObjectNode spec =
                given("executionMode", mode, "upgrade", upgrade, "workers", workers, "drain", drain, "soak", soak);
        if (renew) {
            spec.set("renewCertificates", renewal);
        }
        return KubeObject.of(Kinds.OPERATION.ref("", renew ? "renew" : "upgrade"), "spec", spec);
    }

    /** Without what is absent, false or empty. */
    private static ObjectNode given(@Nullable Object... pairs) {
        ObjectNode fields = Json.object(pairs);
        fields.properties()
                .removeIf(field -> field.getValue().isContainerNode()
                        ? field.getValue().isEmpty()
                        : field.getValue().isBoolean() && !field.getValue().asBoolean());
        return fields;
    }

    private static @Nullable JsonNode labelSelector(@Nullable Selector given) {
        if (given != null && given.terms().isEmpty()) {
            throw new BadInputException("a selector is empty, and would match everything");
        }
        return given == null ? null : Json.object("matchExpressions", given.terms());
    }
}
