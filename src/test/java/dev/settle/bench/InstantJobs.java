package dev.settle.bench;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Completes each Job as soon as it appears, as if its pod took no time. */
final class InstantJobs implements AutoCloseable {
    private static final Source JOBS = Source.of(Kind.JOB).keeping(Fields.of());

    private final Api api;
    private final Caches caches;
    private final ExecutorService pool = Executors.newFixedThreadPool(8);
    private final Set<Ref> seen = new HashSet<>();

    InstantJobs(Api api) {
        this.api = api;
        this.caches = new Caches(api, true);
        caches.of(JOBS).subscribeFromStart(this::changed);
    }

    private synchronized void changed(Ref job) {
        if (job != null && seen.add(job)) {
            pool.execute(() -> end(job));
        }
    }

    private void end(Ref job) {
        try {
            complete(api, job);
        } catch (ApiException e) {
            System.err.println("could not complete " + job + ": " + e.getMessage());
        }
    }

    static void complete(Api api, Ref job) {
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

    synchronized int count() {
        return seen.size();
    }

    @Override
    public void close() {
        caches.close();
        pool.shutdownNow();
    }
}
