package dev.settle.job;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Query;
import dev.settle.text.Tail;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * The end of a container's log. It is empty if the log is gone or may not be read, and never longer than
 * {@code maxChars}: the start is what gets cut.
 */
public record PodLog(Ref pod, String podUid, String container, int lines, int maxChars) implements Query<String> {
    private static final int TAIL_LINES = 10;
    private static final int TAIL_CHARS = 2000;
    private static final long READ_LIMIT = 64L << 20;

    /** Enough to explain a failure. */
    public static PodLog tail(KubeObject pod, String container) {
        return new PodLog(pod.ref(), pod.uid(), container, TAIL_LINES, TAIL_CHARS);
    }

    @Override
    public String ask(Api api) {
        Map<String, String> options = Map.of(
                "container", container, "tailLines", String.valueOf(lines), "limitBytes", String.valueOf(READ_LIMIT));
        Tail tail = new Tail(maxChars);
        char[] buffer = new char[8192];
        try (BufferedReader log = api.log(pod, options)) {
            for (int count = log.read(buffer); count >= 0; count = log.read(buffer)) {
                tail.append(String.valueOf(buffer, 0, count));
            }
        } catch (ApiException e) {
            // With no answer at all the pass is tried again; a refusal, or a kubelet that is down, is final.
            if (e.code() == 0 || e.code() == 429) {
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tail.text();
    }
}
