package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.engine.WorkQueue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** The Job and TTL controllers. Unlike the real one, it replaces a failed pod without a pause. */
final class JobController {
    private final Api api;
    private final Cache jobs;
    private final Loop loop;
    private final Map<String, JobPods> podsByJobUid = new ConcurrentHashMap<>();

    /** How a Job is going to end. It says so first, and ends once its pods have. */
    private record Verdict(boolean success, String reason, String message) {
        String interim() {
            return success ? "SuccessCriteriaMet" : "FailureTarget";
        }
    }

    JobController(Api api, Cache jobs, Cache pods, WorkQueue<Loop.Task> queue, BooleanSupplier enabled) {
        this.api = api;
        this.jobs = jobs;
        this.loop = new Loop(
                queue,
                ref -> Loop.get(jobs, ref).filter(job -> enabled.getAsBoolean()).ifPresent(this::pass));
        Listener.to(jobs, (job, gone) -> {
            if (gone) {
                podsByJobUid.remove(job.uid());
            } else {
                podsByJobUid.computeIfAbsent(job.uid(), uid -> new JobPods());
            }
        });
        Listener.to(
                pods,
                (pod, gone) -> pod.owner().ifPresent(owner -> {
                    JobPods known = podsByJobUid.get(owner.uid());
                    if (known != null) {
                        known.seen(pod, gone);
                        loop.wake(Kind.JOB.ref(pod.namespace(), owner.name()));
                    }
                }));
    }

    /** Makes a pass over every Job, and another whenever one changes. */
    void wakeAll() {
        jobs.subscribeFromStart(loop);
    }

    private void pass(KubeObject job) {
        JobPods pods = podsByJobUid.get(job.uid());
        Optional<KubeObject.Condition> end =
                job.condition("Complete").or(() -> job.condition("Failed")).filter(KubeObject.Condition::holds);
        if (pods == null || job.terminating()) {
            return;
        } else if (end.isPresent()) {
            JsonNode ttl = job.at("/spec/ttlSecondsAfterFinished");
            if (ttl.isNumber()
                    && loop.hasPassed(
                            job.ref(), end.get().since().orElse(job.created()).plusSeconds(ttl.asLong()))) {
                api.delete(job, false);
            }
        } else if (job.at("/spec/managedBy")
                .asText("kubernetes.io/job-controller")
                .equals("kubernetes.io/job-controller")) {
            drive(job, pods);
        }
    }

    private void drive(KubeObject job, JobPods pods) {
        JobPods.Count count = pods.count(job);
        boolean suspended = job.at("/spec/suspend").asBoolean();
        Optional<Verdict> verdict = verdict(job, count);
        Optional<ApiException> refusal = Optional.empty();
        if (verdict.isPresent() || suspended) {
            for (KubeObject pod : count.active()) {
                if (verdict.isEmpty()) {
                    pods.excuse(pod);
                }
                api.delete(pod, false);
            }
        } else {
            refusal = addPods(job, pods, count);
            count = pods.count(job);
        }
        ObjectNode status = status(job, count, verdict);
        if (status.properties().stream()
                .anyMatch(field -> differs(job.at("/status/" + field.getKey()), field.getValue()))) {
            api.patch(
                    job.ref(),
                    "status",
                    Json.object("metadata", Map.of("resourceVersion", job.resourceVersion()), "status", status));
        }
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    /** The server leaves out most zeros, and adds null probe times to conditions. */
    private static boolean differs(JsonNode stored, JsonNode wanted) {
        return wanted.isArray()
                ? !stored.findValues("status").equals(wanted.findValues("status"))
                : wanted.isNumber()
                        ? stored.asInt() != wanted.asInt()
                        : !stored.asText("").equals(wanted.asText(""));
    }

    private Optional<Verdict> verdict(KubeObject job, JobPods.Count count) {
        JsonNode completions = job.at("/spec/completions");
        JsonNode deadline = job.at("/spec/activeDeadlineSeconds");
        Optional<Instant> started = Json.time(job.at("/status/startTime"))
                .filter(time -> !job.at("/spec/suspend").asBoolean());
        if (job.is("FailureTarget")) {
            return job.condition("FailureTarget").map(target -> new Verdict(false, target.reason(), target.message()));
        } else if (completions.isNumber()
                ? count.succeeded() >= completions.asInt()
                : count.succeeded() > 0 && count.active().isEmpty()) {
            return Optional.of(new Verdict(true, "CompletionsReached", "Reached expected number of succeeded pods"));
        } else if (count.fatal().isPresent()) {
            return count.fatal().map(message -> new Verdict(false, "PodFailurePolicy", message));
        } else if (count.failed() > job.at("/spec/backoffLimit").asInt()) {
            return Optional.of(
                    new Verdict(false, "BackoffLimitExceeded", "Job has reached the specified backoff limit"));
        }
        return started.filter(
                        time -> deadline.isNumber() && loop.hasPassed(job.ref(), time.plusSeconds(deadline.asLong())))
                .map(time -> new Verdict(false, "DeadlineExceeded", "Job was active longer than specified deadline"));
    }

    /** Returns the API server's refusal, if there is one: the status is still to be written. */
    private Optional<ApiException> addPods(KubeObject job, JobPods pods, JobPods.Count count) {
        int parallelism = job.at("/spec/parallelism").asInt();
        int left = job.at("/spec/completions").asInt(count.succeeded() > 0 ? 0 : parallelism) - count.succeeded();
        for (int i = count.active().size() + count.terminating(); i < Math.min(parallelism, left); i++) {
            KubeObject pod = pods.next(job);
            try {
                pods.created(api.create(pod));
            } catch (ApiException e) {
                if (e.isConflict()) {
                    api.get(pod.ref()).ifPresent(pods::created);
                } else if (!e.isTransient()
                        && !String.valueOf(e.getMessage()).contains("serviceaccount \"default\" not found")) {
                    warn(job, "Error creating: " + e.getMessage());
                }
                return Optional.of(e);
            }
        }
        return Optional.empty();
    }

    private void warn(KubeObject job, String message) {
        ObjectNode about = Json.object(
                "apiVersion", "batch/v1",
                "kind", "Job",
                "namespace", job.namespace(),
                "name", job.name(),
                "uid", job.uid());
        api.apply(
                KubeObject.of(
                        Kind.EVENT.ref(job.namespace(), job.name() + "." + job.uid()),
                        "involvedObject",
                        about,
                        "type",
                        "Warning",
                        "reason",
                        "FailedCreate",
                        "message",
                        message,
                        "source",
                        Map.of("component", "job-controller"),
                        "lastTimestamp",
                        Simulation.now()),
                false);
    }

    private static ObjectNode status(KubeObject job, JobPods.Count count, Optional<Verdict> verdict) {
        boolean suspended = job.at("/spec/suspend").asBoolean() && verdict.isEmpty();
        ObjectNode status = Json.object(
                "active", count.active().size(),
                "ready",
                        (int) count.active().stream()
                                .filter(pod -> pod.is("Ready"))
                                .count(),
                "terminating", count.terminating(),
                "succeeded", count.succeeded(),
                "failed", count.failed(),
                "startTime",
                        suspended ? Json.REMOVE : job.at("/status/startTime").asText(Simulation.now()));
        List<JsonNode> conditions = new ArrayList<>(Json.items(job.at("/status/conditions")));
        if (suspended) {
            Conditions.set(conditions, "Suspended", true, "JobSuspended", "Job suspended");
        } else if (job.is("Suspended")) {
            Conditions.set(conditions, "Suspended", false, "JobResumed", "Job resumed");
        }
        verdict.ifPresent(end -> {
            Conditions.set(conditions, end.interim(), true, end.reason(), end.message());
            if (count.active().isEmpty() && count.terminating() == 0) {
                Conditions.set(conditions, end.success() ? "Complete" : "Failed", true, end.reason(), end.message());
                status.setAll(Json.object("completionTime", end.success() ? Simulation.now() : null));
            }
        });
        return status.set("conditions", Json.array(conditions));
    }
}
