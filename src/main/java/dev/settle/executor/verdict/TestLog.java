package dev.settle.executor.verdict;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Ref;
import dev.settle.executor.model.RunStatus.Terms;
import dev.settle.executor.model.Text;
import dev.settle.reconcile.Query;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads the log of a test's container once it has ended. */
public record TestLog(Ref pod, String container, Terms terms) implements Query<Transcript> {
    /** The kubelet rotates logs at 10 MiB unless it is told otherwise. */
    private static final long READ_LIMIT = 32L << 20;

    private static final int TAIL_LINES = 1000;

    @Override
    public Optional<Duration> lifetime() {
        return Optional.of(Duration.ofSeconds(5));
    }

    @Override
    public Transcript ask(Api api) {
        Mask mask = Mask.read(api, pod.namespace(), terms.secrets());
        Map<String, String> options =
                new HashMap<>(Map.of("container", container, "limitBytes", String.valueOf(READ_LIMIT)));
        // A runner's verdict can be on any line.
        if (!terms.runner()) {
            options.put("tailLines", String.valueOf(TAIL_LINES));
        }
        try (BufferedReader log = ShortLines.of(api.log(pod, options))) {
            return Transcript.of(log.lines(), terms.runner(), mask);
        } catch (ApiException e) {
            // With no answer at all the pass is tried again.
            if (e.code() == 0 || e.code() == 429) {
                throw e;
            }
            return Transcript.unreadable(mask, Text.first(e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
