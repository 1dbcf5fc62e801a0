package dev.settle.bench.stage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Completes each new Job as soon as it appears, as if its work took no time. */
public final class InstantJobs implements AutoCloseable {
    /** What each container leaves as its termination message, and so a benchmark's result.json. */
    private static final String RESULT = "{\"score\": 1}";

    private final Api api;
    private final boolean withPods;
    private final ExecutorService pool = Executors.newFixedThreadPool(8);
    private final Set<String> seen = new HashSet<>();
    private final Map<String, Integer> jobsOfOwner = new HashMap<>();
    private final StepClock clock = new StepClock();
    private final Watcher watcher;

    private InstantJobs(Api api, boolean withPods) {
        this.api = api;
        this.withPods = withPods;
        Fields fields = withPods ? Fields.of("spec.template") : Fields.of();
        watcher = new Watcher(api, Source.of(Kind.JOB).keeping(fields), this::heard);
    }

    /** For a Shim, whose floor has no pods either. */
    public static InstantJobs bare(Api api) {
        return new InstantJobs(api, false);
    }

    /** Each Job first gets a pod that has ended, since verdicts and numbers are read from there. */
    public static InstantJobs withPods(Api api) {
        return new InstantJobs(api, true);
    }

    /** The name that {@link #clock} has for an owner's Job, counted from 1. */
    public static String step(String ownerUid, int number) {
        return ownerUid + "/" + number;
    }

    /** A step ends with its pod, and the owner's next Job follows it. */
    public StepClock clock() {
        return clock;
    }

    private synchronized void heard(KubeObject job) {
        if (seen.add(job.uid())) {
            String owner = job.owner().map(KubeObject.Owner::uid).orElse("");
            int number = jobsOfOwner.merge(owner, 1, Integer::sum);
            clock.followed(step(owner, number - 1));
            pool.execute(() -> end(job, step(owner, number)));
        }
    }

    private void end(KubeObject job, String step) {
        try {
            if (withPods) {
                addEndedPod(job);
                clock.ended(step);
            }
            complete(api, job.ref());
        } catch (ApiException e) {
            if (!pool.isShutdown()) {
                System.err.println("could not complete " + job + ": " + e.getMessage());
            }
        }
    }

    private void addEndedPod(KubeObject job) {
        KubeObject pod = api.create(
                KubeObject.of(Kind.POD.ref(job.namespace(), job.name()), "spec", job.at("/spec/template/spec"))
                        .ownedBy(job)
                        .withMetadata("labels", job.at("/spec/template/metadata/labels")));
        Instant now = Instant.now();
        JsonNode end = Json.object(
                "exitCode", 0, "reason", "Completed", "message", RESULT, "startedAt", now, "finishedAt", now);
        List<?> containers = Json.items(pod.at("/spec/containers")).stream()
                .map(container -> Json.object(
                        "name", container.get("name"),
                        "image", container.get("image"),
                        "state", Map.of("terminated", end)))
                .toList();
        api.patch(
                pod.ref(),
                "status",
                Json.object("status", Json.object("phase", "Succeeded", "containerStatuses", containers)));
    }

    public static void complete(Api api, Ref job) {
        Instant now = Instant.now();
        List<?> conditions = Stream.of("SuccessCriteriaMet", "Complete")
                .map(type -> Map.of("type", type, "status", "True", "reason", "CompletionsReached"))
                .toList();
        api.patch(
                job,
                "status",
                Json.object(
                        "status", Json.object(
                                "startTime", now, "completionTime", now, "succeeded", 1, "conditions", conditions)));
    }

    public synchronized int count() {
        return seen.size();
    }

    @Override
    public void close() {
        pool.shutdownNow();
        watcher.close();
    }
}
