package dev.settle.operation.task;

import dev.settle.cluster.KubeObject;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.Version;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Finding;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Whether the cluster shows what an agent says it did. */
record Verification(KubeObject task, KubeObject node, View view) {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    static boolean follows(Command.Type type) {
        return switch (type) {
            case RENEW, UPGRADE_APPLY, UPGRADE_NODE, KUBELET -> true;
            default -> false;
        };
    }

    Finding of(Ledger ledger, Report report, Instant since) {
        Command.Type type = ledger.command().type();
        Optional<Version> version = Optional.ofNullable(report.version()).flatMap(Version::find);
        Map<String, String> resources = type == Command.Type.KUBELET ? ledger.resources() : Map.of();
        return version.flatMap(wanted -> type == Command.Type.KUBELET ? kubelet(wanted) : apiServer(wanted))
                .or(this::missingApiServer)
                .or(() -> notRestarted(report))
                .or(() -> new ControlPlane(view).problem(node, resources))
                .map(problem -> Finding.waitUntil(since, PATIENCE, "Verifying", problem, view))
                .orElseGet(() -> new Finding.Done(
                        type == Command.Type.KUBELET
                                ? node.name() + " is Ready"
                                        + version.map(at -> " at " + at).orElse("")
                                : report.message()));
    }

    private Optional<String> kubelet(Version wanted) {
        return Nodes.version(node).filter(wanted::equals).isPresent()
                ? Optional.empty()
                : Optional.of(node.name() + " does not report " + wanted);
    }

    private Optional<String> apiServer(Version wanted) {
        return new ControlPlane(view)
                .shownVersion(node)
                .filter(shown -> !shown.equals(wanted))
                .map(shown -> "the API server of " + node.name() + " is at " + shown + ", not " + wanted);
    }

    private Optional<String> missingApiServer() {
        return ControlPlaneTurn.isControlPlane(node)
                        && new ControlPlane(view)
                                .pod(ControlPlane.API_SERVER, node)
                                .isEmpty()
                ? Optional.of(node.name() + " shows no API server")
                : Optional.empty();
    }

    private Optional<String> notRestarted(Report report) {
        String mark = AgentJob.journalId(task);
        return report.restarted().stream()
                .filter(component -> new ControlPlane(view)
                        .pod(component, node)
                        .flatMap(pod -> pod.annotation(Report.RESTART_MARK))
                        .filter(mark::equals)
                        .isEmpty())
                .findFirst()
                .map(component -> component + " on " + node.name() + " has not restarted");
    }
}
