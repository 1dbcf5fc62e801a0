package dev.settle.kubebench.model;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.PodLog;
import dev.settle.job.Pods;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;

/** A log that holds results. Unlike one that explains a failure, it is worth waiting for when the kubelet is away. */
public record ResultLog(PodLog log) implements Query<String> {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /**
     * Empty if the log is, is gone, or may not be read.
     *
     * @throws ApiException if a container that ended lately cannot be read for now, so that the caller looks again
     */
    public static String read(PodLog log, KubeObject pod, View view) {
        String text = view.ask(log);
        boolean lately = Pods.statuses(pod).stream()
                .flatMap(container -> Json.time(container.at("/state/terminated/finishedAt")).stream())
                .anyMatch(end -> view.now().isBefore(end.plus(PATIENCE)));
        return text.isEmpty() && lately ? view.ask(new ResultLog(log)) : text;
    }

    @Override
    public String ask(Api api) {
        try {
            api.log(log.pod(), Map.of("container", log.container(), "tailLines", "1"))
                    .close();
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return log.ask(api);
    }
}
