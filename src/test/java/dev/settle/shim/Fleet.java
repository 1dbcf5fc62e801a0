package dev.settle.shim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.job.PodLog;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Step;
import dev.settle.sandbox.SandboxNodes;
import dev.settle.testing.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Nodes and Shims on a table: it plays out a reconciler's decisions, and the test says how each Job ends. */
final class Fleet {
    final TableView view = new TableView();
    final List<KubeObject> jobsCreated = new ArrayList<>();
    private int version;

    Fleet workers(int count) {
        for (int i = 1; i <= count; i++) {
            add(worker("n%02d".formatted(i)));
        }
        return this;
    }

    static KubeObject worker(String name) {
        return SandboxNodes.worker(name).withLabels(Map.of("wasm", "true"));
    }

    static KubeObject controlPlane(String name) {
        return SandboxNodes.controlPlane(name).withLabels(Map.of("wasm", "true"));
    }

    KubeObject add(KubeObject object) {
        version++;
        KubeObject stored = object.withMetadata("uid", "uid-%04d".formatted(version))
                .withMetadata("resourceVersion", String.valueOf(version))
                .withMetadata("creationTimestamp", TableView.START);
        view.with(stored);
        return stored;
    }

    /** Creates the Shim, or replaces its spec. */
    Outcome apply(KubeObject shim) {
        find(shim.ref()).ifPresentOrElse(old -> view.with(old.with("spec", shim.at("/spec"))), () -> add(shim));
        return settle(shim.ref());
    }

    Outcome delete() {
        patch(Shims.REF, Json.object("metadata", Json.object("deletionTimestamp", TableView.START)));
        return settle();
    }

    Outcome settle() {
        return settle(Shims.REF);
    }

    /** Makes passes until one has no changes. */
    Outcome settle(Ref shim) {
        for (int pass = 0; pass < 50; pass++) {
            Step step = step(shim);
            if (step.status() != null) {
                view.with(get(shim).with("status", step.status()));
            }
            if (step.changes().isEmpty()) {
                return step.outcome();
            }
            step.changes().forEach(this::make);
        }
        throw new AssertionError("never at rest: " + step(shim).changes());
    }

    Step step(Ref shim) {
        return new ShimReconciler(ShimApi.of(shim.kind())).reconcile(get(shim), view);
    }

    /** Completes every Job, round after round. */
    Outcome finish() {
        Outcome outcome = settle();
        while (!running().isEmpty()) {
            running().forEach(this::complete);
            outcome = settle();
        }
        return outcome;
    }

    /** The nodes whose Jobs have not ended. */
    List<String> running() {
        return jobs().stream()
                .filter(job -> job.at("/status").isMissingNode())
                .map(Fleet::nodeOf)
                .sorted()
                .toList();
    }

    KubeObject jobOn(String node) {
        return jobs().stream()
                .filter(job -> nodeOf(job).equals(node) && job.at("/status").isMissingNode())
                .findFirst()
                .orElseThrow();
    }

    JsonNode requestOn(String node) {
        return Json.parse(jobOn(node).text("/spec/template/spec/containers/0/env/0/value"));
    }

    void complete(String node) {
        view.with(jobOn(node).with("status", condition("Complete")));
    }

    void fail(String node, int exitCode, String message) {
        KubeObject job = jobOn(node);
        pod(
                job,
                "Failed",
                Json.object("terminated", Json.object("exitCode", exitCode, "reason", "Error", "message", message)));
        view.with(job.with("status", condition("Failed")));
    }

    void pod(KubeObject job, String phase, JsonNode state) {
        KubeObject pod = add(KubeObject.of(
                        Kind.POD.ref(job.namespace(), job.name() + "-pod"),
                        "status",
                        Json.object(
                                "phase", phase,
                                "containerStatuses", List.of(Json.object("name", "agent", "state", state))))
                .ownedBy(job));
        view.answering(PodLog.tail(pod, "agent"), "");
    }

    private static JsonNode condition(String type) {
        return Json.object("conditions", List.of(Json.object("type", type, "status", "True")));
    }

    String label(String node) {
        return node(node).label(Shims.NAME).orElse("");
    }

    KubeObject node(String name) {
        return get(Kind.NODE.ref("", name));
    }

    void mark(String node, String key, Object value) {
        patch(Kind.NODE.ref("", node), Json.object("metadata", Json.object("labels", Map.of(key, value))));
    }

    KubeObject get(Ref ref) {
        return find(ref).orElseThrow();
    }

    Optional<KubeObject> find(Ref ref) {
        return view.get(Source.of(ref.kind()), ref.namespace(), ref.name());
    }

    void patch(Ref ref, ObjectNode patch) {
        ObjectNode json = merge(get(ref).json().deepCopy(), patch);
        view.with(new KubeObject(ref.kind(), json).withMetadata("resourceVersion", String.valueOf(++version)));
    }

    private static ObjectNode merge(ObjectNode target, JsonNode patch) {
        patch.properties().forEach(field -> {
            if (field.getValue().isNull()) {
                target.remove(field.getKey());
            } else if (field.getValue().isObject()) {
                merge(target.withObjectProperty(field.getKey()), field.getValue());
            } else {
                target.set(field.getKey(), field.getValue());
            }
        });
        return target;
    }

    private List<KubeObject> jobs() {
        return view.list(Source.of(Kind.JOB));
    }

    static String nodeOf(KubeObject job) {
        return job.text("/spec/template/spec/nodeName");
    }

    private void make(Change change) {
        if (change instanceof Change.InOrder sequence) {
            sequence.changes().forEach(this::make);
        } else if (change instanceof Change.Patch patch) {
            patch(patch.target().ref(), patch.body());
        } else if (change instanceof Change.Delete delete) {
            view.without(delete.target().ref());
        } else if (change instanceof Change.Create create) {
            if (find(create.object().ref()).isPresent()) {
                throw new AssertionError(create.object() + " exists");
            }
            KubeObject created = add(create.object());
            if (created.kind().equals(Kind.JOB)) {
                jobsCreated.add(created);
            }
        }
    }
}
