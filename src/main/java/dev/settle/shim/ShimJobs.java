package dev.settle.shim;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.job.AgentPod;
import dev.settle.job.Jobs;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import dev.settle.shim.agent.ShimAgent;
import dev.settle.shim.agent.ShimRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The Job that installs a shim on a node, or removes it. */
record ShimJobs(Shim shim, View view) {
    private static final String OWNER = "settle.dev/shim-uid";
    private static final Duration NODE_TIMEOUT = Duration.ofMinutes(15);
    private static final int KEEP_SECONDS = 3600;

    /** The revision that a node should get now; empty for a removal. */
    String revisionFor(Placement placement) {
        return archiveFor(placement).map(Shim.Archive::revision).orElse("");
    }

    /** The label comes first and names the Job, so a crash between the two leaves a Job to create, never a stray one. */
    List<Change> start(Placement placement, int attempt) {
        ShimNode node = placement.node();
        // No two writes start from one version of a node, so each attempt has a name of its own.
        String name = Names.unique(
                node.name() + "-" + shim.name() + "-" + operation(placement),
                shim.object().uid(),
                node.object().uid(),
                node.object().resourceVersion());
        NodeRecord record = NodeRecord.begun(shim, revisionFor(placement), name, attempt);
        return List.of(new NodeMarks(shim, node).begun(record), create(placement, name));
    }

    Change create(Placement placement, String name) {
        String prefix = ShimApi.of(shim.object().kind()).jobPrefix;
        Map<String, String> names =
                Map.of(prefix + "shimName", shim.name(), prefix + "operation", operation(placement));
        KubeObject job = Jobs.of(
                        Kind.JOB.ref(view.systemNamespace(), name),
                        names,
                        pod(placement),
                        Objects.requireNonNullElse(shim.spec().nodeTimeout(), NODE_TIMEOUT),
                        Duration.ofSeconds(
                                Objects.requireNonNullElse(shim.spec().ttlSecondsAfterFinished(), KEEP_SECONDS)))
                .withLabels(Map.of(prefix + "job", "true"))
                .withAnnotations(names)
                .withAnnotations(Map.of(
                        prefix + "nodeName",
                        placement.node().name(),
                        OWNER,
                        shim.object().uid()));
        // A foreground deletion would collect an owned Job before it had removed anything.
        return Change.create(shim.object().terminating() ? job : job.ownedBy(shim.object()));
    }

    Optional<KubeObject> find(NodeRecord record) {
        return view.get(Jobs.in(view.systemNamespace()), record.job())
                .filter(job -> job.annotation(OWNER)
                        .filter(shim.object().uid()::equals)
                        .isPresent());
    }

    private ObjectNode pod(Placement placement) {
        Optional<Shim.Archive> archive = archiveFor(placement);
        ShimRequest request = new ShimRequest(
                placement.wanted() ? ShimRequest.Operation.INSTALL : ShimRequest.Operation.UNINSTALL,
                shim.name(),
                shim.handler(),
                archive.map(Shim.Archive::url).orElse(null),
                archive.map(Shim.Archive::sha256).orElse(null),
                shim.spec().containerdRuntimeOptions(),
                shim.installDir(),
                shim.spec().configPath(),
                placement.node().runtime());
        List<String> secrets = shim.spec().imagePullSecrets().stream()
                .map(ShimSpec.LocalName::name)
                .toList();
        ObjectNode pod = AgentPod.onNode(
                placement.node().name(),
                view.agentImage(shim.object()).orElseThrow(),
                ShimAgent.NAME,
                request,
                secrets);
        if (shim.spec().downloaderConfigMap() != null) {
            pod.withObject("/containers/0")
                    .withArrayProperty("envFrom")
                    .add(Json.object("configMapRef", Map.of("name", shim.spec().downloaderConfigMap())));
        }
        return pod;
    }

    private Optional<Shim.Archive> archiveFor(Placement placement) {
        return placement.wanted() ? shim.archiveFor(placement.node()) : Optional.empty();
    }

    private static String operation(Placement placement) {
        return placement.wanted() ? "install" : "uninstall";
    }
}
