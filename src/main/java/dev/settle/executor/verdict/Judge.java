package dev.settle.executor.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.RunStatus.Terms;
import dev.settle.executor.model.Standing;
import dev.settle.executor.model.Text;
import dev.settle.executor.pod.Scripts;
import dev.settle.job.JobState;
import dev.settle.job.Pods;
import dev.settle.job.Simulated;
import dev.settle.reconcile.View;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** Gives the verdict on a Job that is over. Only a test that ran and failed by itself can pass as a negative one. */
public final class Judge {
    /** The reason of a verdict that a later look may improve on. */
    public static final String LOG_UNAVAILABLE = "LogUnavailable";

    /** The shell's codes for a command that could not be run, and for one that was killed. */
    private static final Set<Integer> NOT_THE_TEST = Set.of(126, 127, 137, 143);

    private static final int STEPS_BYTES = 64 * 1024;

    private final KubeObject job;
    private final Optional<KubeObject> pod;
    private final Terms terms;
    private final View view;

    public Judge(KubeObject job, Terms terms, View view) {
        this.job = job;
        this.pod = JobState.pod(job, view);
        this.terms = terms;
        this.view = view;
    }

    /** @param state succeeded or failed */
    public Verdict verdict(JobState state) {
        if (state instanceof JobState.Succeeded && pod.filter(Simulated::marks).isPresent()) {
            return Verdict.of(Standing.SIMULATED, "Simulated", "");
        }
        Transcript log = transcript();
        Verdict verdict = state instanceof JobState.Failed failed ? failure(failed, log) : exitedWell(log);
        return verdict.with(details(log));
    }

    /** For a run that is stopped from outside. */
    public Verdict cut(Verdict why) {
        return why.with(details(transcript()));
    }

    /** When the test's container ended, if it did. */
    public Optional<Instant> endTime() {
        return pod.flatMap(found -> Pods.endTime(found, job.name()));
    }

    private Transcript transcript() {
        return pod.filter(found -> Pods.hasStarted(found, job.name()) || job.is("Complete"))
                .map(found -> view.ask(new TestLog(found.ref(), job.name(), terms)))
                .orElseGet(() -> Transcript.unreadable(Mask.NONE, "its pod is gone"));
    }

    private Verdict failure(JobState.Failed failed, Transcript log) {
        // The container is named after the run's id, which tells a reader nothing.
        String message = failed.message()
                .replace("container " + job.name() + "-init", "the container that fetches the content")
                .replace("container " + job.name(), "the test's container");
        if (failed.reason().equals("DeadlineExceeded")) {
            return Verdict.of(Standing.TIMEOUT, failed.reason(), message);
        } else if (!failed.reason().equals("Error")) {
            return Verdict.failed(failed.reason(), log.mask().hide(message));
        } else if (failed.container().equals(job.name() + "-init")) {
            return Verdict.failed("ContentUnavailable", message);
        }
        int code = failed.exitCode().orElse(0);
        if (!failed.container().equals(job.name())) {
            // What another container says may hold a Secret that only it reads.
            return Verdict.failed("ContainerFailed", "container " + failed.container() + " exited with code " + code);
        } else if (!terms.runner() && message.startsWith(Scripts.FAILURE)) {
            return Verdict.failed("ScriptFailed", message.substring(Scripts.FAILURE.length()));
        }
        String exit = "the test's container exited with code " + code;
        String told = message.equals(exit) ? exit : log.safe(exit + ": " + message, exit);
        if (terms.runner()) {
            return reported(log, Optional.of(told));
        }
        return NOT_THE_TEST.contains(code) ? Verdict.failed("TestFailed", told) : testFailed(told);
    }

    private Verdict exitedWell(Transcript log) {
        return terms.runner() ? reported(log, Optional.empty()) : testPassed();
    }

    /** A runner exits 0 after a test that failed, so its log decides. But nothing it prints can make up for a crash. */
    private Verdict reported(Transcript log, Optional<String> crash) {
        RunnerLine line = log.deciding();
        String status = line.result().path("status").asText("");
        if (line.type() == RunnerLine.Type.ERROR) {
            return Verdict.failed("RunnerError", log.safe(line.content(), "the runner reported an error"));
        } else if (line.type() == RunnerLine.Type.RESULT && status.equals("failed")) {
            return testFailed(log.safe(line.result().path("errorMessage").asText(""), "the runner reported a failure"));
        } else if (crash.isPresent()) {
            return Verdict.failed("RunnerError", crash.get());
        } else if (line.type() == RunnerLine.Type.RESULT) {
            return status.equals("passed")
                    ? testPassed()
                    : Verdict.of(
                            Standing.of(status).filter(Standing::isVerdict).orElse(Standing.FAILED),
                            "RunnerError",
                            log.safe(
                                    "the runner reported the status \"" + status + "\"",
                                    "the runner reported no pass"));
        }
        return log.trouble().isEmpty()
                ? Verdict.failed(
                        "NoResult",
                        "the runner printed no result; if the image is not a Testkube runner, set executor_type: container")
                : Verdict.failed(
                        LOG_UNAVAILABLE, "the verdict is in the runner's log, which cannot be read: " + log.trouble());
    }

    private Verdict testPassed() {
        return terms.negative()
                ? Verdict.failed("UnexpectedPass", "negative test error: it passed, and is meant to fail")
                : Verdict.of(Standing.PASSED, "Passed", "");
    }

    private Verdict testFailed(String why) {
        return terms.negative()
                ? Verdict.of(Standing.PASSED, "FailedAsExpected", "")
                : Verdict.failed("TestFailed", why);
    }

    private static ObjectNode details(Transcript log) {
        ArrayNode steps = Json.array(Json.items(log.deciding().result().path("steps")).stream()
                .map(step -> masked(step, log))
                .toList());
        boolean keepsSteps = log.mask().unread().isEmpty() && Json.size(steps) <= STEPS_BYTES;
        return Json.object(
                "output", log.output(),
                "outputType", Text.isSet(log.output()) ? "text/plain" : null,
                "steps", keepsSteps ? steps : null);
    }

    private static JsonNode masked(JsonNode node, Transcript log) {
        if (node.isObject()) {
            ObjectNode object = Json.object();
            node.properties().forEach(field -> object.set(field.getKey(), masked(field.getValue(), log)));
            return object;
        } else if (node.isArray()) {
            return Json.array(
                    Json.items(node).stream().map(item -> masked(item, log)).toList());
        }
        return node.isTextual() ? Json.tree(log.mask().hide(node.asText())) : node;
    }
}
