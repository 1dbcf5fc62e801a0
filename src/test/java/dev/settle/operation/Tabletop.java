package dev.settle.operation;

import static dev.settle.operation.Fixtures.apiServer;
import static dev.settle.operation.Fixtures.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.job.JobState;
import dev.settle.job.PodLog;
import dev.settle.operation.agent.Request;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.testing.TableView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A table of objects on which the three reconcilers take turns, so that a test can set the clock, the health of a node
 * and an agent's answer between two decisions.
 */
final class Tabletop {
    static final String NAME = "op";

    final TableView view = new TableView();
    final List<String> events = new ArrayList<>();
    final List<String> evicted = new ArrayList<>();
    private final List<Reconciler> reconcilers = new OperationFeature().reconcilers();
    private final Map<Ref, Outcome> outcomes = new HashMap<>();
    private int uids;

    /** With these nodes at v1.33.4. */
    Tabletop(String... nodes) {
        for (String name : nodes) {
            put(node(name, "v1.33.4"));
            if (name.startsWith("cp")) {
                put(apiServer(name, "v1.33.4"));
            }
        }
    }

    Tabletop put(KubeObject object) {
        view.with(object.withMetadata("uid", "uid-" + ++uids)
                .withMetadata("generation", 1)
                .withMetadata("creationTimestamp", view.now().toString()));
        return this;
    }

    Outcome run(String spec) {
        return put(Fixtures.object(Kinds.OPERATION, NAME, spec)).settle();
    }

    Outcome request(String annotation, String value) {
        patch(operation(), Json.object("metadata", Map.of("annotations", Map.of(annotation, value))));
        return settle();
    }

    Outcome after(Duration time) {
        view.at(view.now().plus(time));
        return settle();
    }

    /** Lets the reconcilers decide until nothing changes, and returns the outcome of the object named {@link #NAME}. */
    Outcome settle() {
        for (int round = 0; round < 200; round++) {
            boolean changed = false;
            for (Reconciler reconciler : reconcilers) {
                for (KubeObject object : all(reconciler.definition().kind())) {
                    changed |= pass(reconciler, object);
                }
            }
            if (!changed) {
                return outcome(NAME);
            }
        }
        throw new AssertionError("the reconcilers never come to rest");
    }

    Outcome outcome(String name) {
        return outcomes.entrySet().stream()
                .filter(entry -> entry.getKey().name().equals(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    private boolean pass(Reconciler reconciler, KubeObject object) {
        assertThat(reconciler.check(object)).isEmpty();
        Step step = reconciler.reconcile(object, view);
        outcomes.put(object.ref(), step.outcome());
        long made = step.changes().stream().filter(this::make).count();
        ObjectNode status = Json.object();
        if ((step.status() == null ? object.at("/status") : Json.tree(step.status())) instanceof ObjectNode own) {
            status.setAll(own);
        }
        status.set("conditions", conditions(object, step.outcome()));
        status.put("observedGeneration", object.generation())
                .set("settle", Json.object("requests", Requests.digest(object)));
        boolean changed = made > 0 || !Json.same(status, object.at("/status"));
        if (changed) {
            step.notices().forEach(notice -> events.add(notice.reason()));
            view.get(Source.of(object.kind()), object.name())
                    .ifPresent(latest -> view.with(latest.with("status", status)));
        }
        return changed;
    }

    private JsonNode conditions(KubeObject object, Outcome outcome) {
        String type = Map.of("Settled", "Complete", "Working", "Reconciling", "Blocked", "Blocked", "Failed", "Stalled")
                .get(outcome.getClass().getSimpleName());
        Instant since =
                object.condition(type).flatMap(KubeObject.Condition::since).orElse(view.now());
        return Json.array(List.of(
                Map.of(
                        "type", "Ready",
                        "status", type.equals("Complete") ? "True" : "False",
                        "reason", outcome.reason(),
                        "message", outcome.message()),
                Map.of("type", type, "status", "True", "lastTransitionTime", since.toString())));
    }

    private boolean make(Change change) {
        if (change instanceof Change.Create create) {
            put(create.object());
        } else if (change instanceof Change.Patch patch) {
            patch(patch.target(), patch.body());
        } else if (change instanceof Change.Delete delete) {
            view.without(delete.target().ref());
        } else if (change instanceof Change.Evict evict) {
            if (view.refusal(evict.pod().ref()).isPresent()) {
                return false;
            }
            evicted.add(evict.pod().name());
            view.without(evict.pod().ref());
        }
        return true;
    }

    void patch(KubeObject target, String yaml) {
        patch(target, Fixtures.yaml(yaml));
    }

    void patch(KubeObject target, JsonNode patch) {
        KubeObject old = view.get(Source.of(target.kind()), target.namespace(), target.name())
                .orElseThrow();
        KubeObject now = new KubeObject(target.kind(), (ObjectNode) merge(old.json(), patch));
        view.with(now.withMetadata(
                "generation", old.generation() + (now.at("/spec").equals(old.at("/spec")) ? 0 : 1)));
        if (now.terminating() && now.finalizers().isEmpty() && now.kind().equals(Kinds.OPERATION)) {
            view.without(now.ref());
        }
    }

    private static JsonNode merge(JsonNode old, JsonNode patch) {
        if (!patch.isObject()) {
            return patch;
        }
        ObjectNode merged = old instanceof ObjectNode object ? object.deepCopy() : Json.object();
        patch.properties().forEach(field -> {
            if (field.getValue().isNull()) {
                merged.remove(field.getKey());
            } else {
                merged.set(field.getKey(), merge(merged.path(field.getKey()), field.getValue()));
            }
        });
        return merged;
    }

    void setReady(String node, boolean ready) {
        Map<String, String> condition = Map.of(
                "type", "Ready",
                "status", ready ? "True" : "False",
                "lastTransitionTime", view.now().toString());
        patch(get(Kind.NODE, node), Json.object("status", Map.of("conditions", List.of(condition))));
    }

    /** The Jobs that have not been answered. */
    List<KubeObject> waitingJobs() {
        return all(Kind.JOB).stream()
                .filter(job -> JobState.pod(job, view).isEmpty())
                .toList();
    }

    Request waitingRequest() {
        assertThat(waitingJobs()).hasSize(1);
        return Json.bind(
                Json.parse(waitingJobs().get(0).text("/spec/template/spec/containers/0/env/0/value")), Request.class);
    }

    Outcome agentSucceeds(Report report) {
        return agentEnds(0, Json.text(report));
    }

    /** Ends the first Job that has not been answered. */
    Outcome agentEnds(int code, String message) {
        KubeObject job = waitingJobs().get(0);
        Map<String, Object> end =
                Map.of("exitCode", code, "reason", code == 0 ? "Completed" : "Error", "message", message);
        KubeObject pod = KubeObject.of(
                        Kind.POD.ref(job.namespace(), job.name()),
                        "spec",
                        job.at("/spec/template/spec"),
                        "status",
                        Map.of(
                                "phase", code == 0 ? "Succeeded" : "Failed",
                                "containerStatuses",
                                List.of(Map.of("name", "agent", "state", Map.of("terminated", end)))))
                .ownedBy(job);
        put(pod);
        view.answering(
                PodLog.tail(
                        view.get(Source.of(Kind.POD), pod.namespace(), pod.name())
                                .orElseThrow(),
                        "agent"),
                "");
        return settle();
    }

    List<KubeObject> all(Kind kind) {
        return view.list(Source.of(kind));
    }

    KubeObject get(Kind kind, String name) {
        return all(kind).stream()
                .filter(object -> object.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    KubeObject operation() {
        return get(Kinds.OPERATION, NAME);
    }

    /** In the group that {@link Fixtures#workflow} makes. */
    KubeObject task(String node) {
        return get(Kinds.TASK, NAME + "-01-g-" + node);
    }

    List<String> nodesWithTasks() {
        return all(Kinds.TASK).stream().map(TaskSpec::node).toList();
    }

    boolean isCordoned(String node) {
        return Nodes.isCordoned(get(Kind.NODE, node));
    }
}
