package dev.settle.queue.observe;

import dev.settle.cluster.KubeObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The last versions of jobs and pods that a watch saw go, until what they say is stored. With a
 * {@code ttlSecondsAfterFinished} of 0, no pass finds a job between its end and its deletion.
 */
public final class Departures {
    /** Bounds the memory that an outage of the store can take. */
    private static final int MOST = 20_000;

    private final Map<String, KubeObject> byUid = new LinkedHashMap<>();

    public synchronized void add(KubeObject last) {
        if (byUid.size() < MOST
                && Watched.jobKind(last.kind().group(), last.kind().name()).isPresent()) {
            byUid.put(last.uid(), last);
        }
    }

    public synchronized void forget(String uid) {
        byUid.remove(uid);
    }

    synchronized List<KubeObject> of(Watched kind) {
        return byUid.values().stream()
                .filter(last -> last.kind().group().equals(kind.group())
                        && last.kind().name().equals(kind.kind()))
                .toList();
    }
}
