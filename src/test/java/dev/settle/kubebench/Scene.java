package dev.settle.kubebench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Schema;
import dev.settle.job.PodLog;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Step;
import dev.settle.testing.TableView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job and the objects around it, with the test in the place of the engine and of the cluster's controllers. */
final class Scene {
    static final Query.Served ARGO = new Query.Served("argoproj.io", "v1alpha1", "Workflow");

    final TableView view = new TableView();
    final List<Step.Notice> notices = new ArrayList<>();
    final List<String> changes = new ArrayList<>();
    private final Map<Ref, KubeObject> children = new LinkedHashMap<>();
    KubeObject job;

    Scene(String spec, boolean argo) {
        job = Benchmarks.job(spec);
        view.answering(ARGO, argo ? Optional.of(Kubebench.WORKFLOW) : Optional.empty());
        Stream.of(Benchmarks.NAMESPACE, view.systemNamespace())
                .forEach(namespace -> lookup(Kind.CONFIG_MAP.ref(namespace, KubebenchConfig.CONFIG_MAP), null));
    }

    void lookup(Ref ref, KubeObject found) {
        view.answering(new Lookup(ref), new Lookup.Answer(Optional.ofNullable(found), true));
    }

    /** Makes passes until one changes nothing, and returns its outcome. */
    Outcome settle() {
        for (int pass = 0; pass < 20; pass++) {
            Step step = pass();
            if (step.changes().isEmpty() && step.status() == null) {
                return step.outcome();
            }
        }
        throw new AssertionError("no rest after " + changes);
    }

    Step pass() {
        Step step = new KubebenchReconciler().reconcile(job, view);
        step.changes().forEach(this::make);
        if (step.status() != null) {
            assertThat(Schema.check(Json.tree(step.status()), KubebenchStatus.class, "status"))
                    .isEmpty();
            job = job.with("status", step.status());
            notices.addAll(step.notices());
        }
        return step;
    }

    private void make(Change change) {
        if (change instanceof Change.InOrder sequence) {
            sequence.changes().forEach(this::make);
        } else if (change instanceof Change.Create create) {
            changes.add("create " + title(create.object()));
            put(create.object()
                    .withMetadata("uid", "uid-" + changes.size())
                    .withMetadata("creationTimestamp", view.now()));
        } else if (change instanceof Change.Delete delete) {
            changes.add("delete " + title(delete.target()));
            remove(delete.target());
        } else if (change instanceof Change.Patch patch) {
            changes.add("patch " + patch.body());
            KubeObject target = children.get(patch.target().ref());
            put(target.with("spec", target.at("/spec").<ObjectNode>deepCopy().setAll((ObjectNode)
                    patch.body().get("spec"))));
        }
    }

    private static String title(KubeObject object) {
        return object.label(Kubebench.STAGE).orElse(object.kind().name());
    }

    void put(KubeObject child) {
        children.put(child.ref(), child);
        view.with(child);
    }

    void remove(KubeObject child) {
        children.remove(child.ref());
        view.without(child.ref());
    }

    /** The Job of a stage, or the object of a kind. */
    KubeObject child(String title) {
        return children.values().stream()
                .filter(child -> title(child).equals(title))
                .findFirst()
                .orElseThrow();
    }

    /** Gives a stage a pod whose container has ended. */
    KubeObject exit(KubeObject owner, String stage, int code, String message) {
        JsonNode state = Json.object(
                "terminated",
                Json.object("exitCode", code, "reason", code == 0 ? "Completed" : "Error", "message", message));
        return pod(owner, stage, code == 0 ? "Succeeded" : "Failed", state);
    }

    KubeObject exit(String stage, int code, String message) {
        return exit(child(stage), stage, code, message);
    }

    KubeObject pod(KubeObject owner, String stage, String phase, JsonNode state) {
        KubeObject pod = KubeObject.of(
                        Kind.POD.ref(Benchmarks.NAMESPACE, stage + "-pod"),
                        "spec",
                        Map.of("containers", List.of(Map.of("name", "main"))),
                        "status",
                        Map.of(
                                "phase", phase,
                                "containerStatuses", List.of(Map.of("name", "main", "image", "i", "state", state))))
                .ownedBy(owner)
                .withLabels(Map.of(Kubebench.STAGE, stage))
                .withMetadata("creationTimestamp", view.now());
        view.with(pod).answering(PodLog.tail(pod, "main"), "last words").answering(Harvest.agentLog(pod), "");
        return pod;
    }

    KubebenchStatus status() {
        return job.status(KubebenchStatus.class);
    }

    Map<String, Verdict> verdicts() {
        return status().tasks().stream().collect(Collectors.toMap(TaskStatus::name, TaskStatus::verdict));
    }
}
