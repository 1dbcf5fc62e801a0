package dev.settle.executor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.verdict.Mask;
import dev.settle.executor.verdict.ShortLines;
import dev.settle.executor.verdict.TestLog;
import dev.settle.executor.verdict.Transcript;
import dev.settle.job.PodLog;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Step;
import dev.settle.testing.TableView;
import java.io.StringReader;
import java.util.List;

/** One run on a table. Each pass stores the status and creates what the step asks for; the test plays the kubelet. */
final class Stage {
    final TableView view = new TableView();
    final String id;
    KubeObject run;
    KubeObject job;

    Stage(String executor, String request) {
        run = Samples.run("run", request);
        id = Identity.idOf(run);
        view.with(run, Samples.executor(executor), Samples.test("{}"));
    }

    static Stage running(String executor, String request) {
        Stage stage = new Stage(executor, request);
        stage.pass();
        stage.pass();
        stage.pass();
        stage.view.without(Samples.test("{}").ref());
        return stage;
    }

    Step pass() {
        Step step = new TestExecutionReconciler().reconcile(run, view.with(run));
        if (step.status() != null) {
            run = run.with("status", step.status());
        }
        for (Change change : step.changes()) {
            if (change instanceof Change.InOrder creates) {
                creates.changes().forEach(create -> created(((Change.Create) create).object()));
            }
        }
        return step;
    }

    private void created(KubeObject object) {
        KubeObject stored =
                object.withMetadata("uid", "uid-" + object.name()).withMetadata("creationTimestamp", view.now());
        view.with(stored);
        job = stored.kind().equals(Kind.JOB) ? stored : job;
    }

    RunStatus status() {
        return run.status(RunStatus.class);
    }

    /** Gives the Job a pod. In the YAML of its status, MAIN is the name of the test's container. */
    KubeObject pod(String status, String log, Mask mask) {
        ObjectNode json = Samples.yaml(status.replace("MAIN", id)).put("startTime", TableView.START.toString());
        List<JsonNode> containers = Json.items(json.path("containerStatuses"));
        KubeObject pod = KubeObject.of(
                        Kind.POD.ref("ci", "pod"),
                        "status",
                        json,
                        "spec",
                        Json.object("containers", containers.isEmpty() ? List.of(Json.object("name", id)) : containers))
                .withMetadata("uid", "pod")
                .withMetadata("creationTimestamp", TableView.START)
                .ownedBy(job);
        RunStatus.Terms terms = status().terms();
        view.with(pod)
                .answering(
                        new TestLog(pod.ref(), id, terms),
                        Transcript.of(ShortLines.of(new StringReader(log)).lines(), terms.runner(), mask));
        List.of(id, id + "-init", "proxy").forEach(container -> view.answering(PodLog.tail(pod, container), log));
        return pod;
    }

    KubeObject exits(int code, String log) {
        return pod(ended(code, code == 0 ? "Completed" : "Error", ""), log, Mask.NONE);
    }

    static String ended(int code, String reason, String message) {
        return "{phase: %s, containerStatuses: [{name: MAIN, state: {terminated: {exitCode: %d, reason: %s, message: '%s', finishedAt: '%s'}}}]}"
                .formatted(code == 0 ? "Succeeded" : "Failed", code, reason, message, TableView.START.plusSeconds(62));
    }

    void jobHas(String condition, String reason) {
        job = job.with(
                "status",
                Json.object(
                        "conditions", List.of(Json.object(
                                "type", condition,
                                "status", "True",
                                "reason", reason,
                                "lastTransitionTime", view.now()))));
        view.with(job);
    }

    /** The standing and the reason after one more pass. */
    String verdict() {
        pass();
        return status().execution().standing().word() + " " + status().reason();
    }
}
