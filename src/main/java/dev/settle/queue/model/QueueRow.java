package dev.settle.queue.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A queue of any system.
 *
 * @param parent its parent queue, its cohort, or the ClusterQueue of a LocalQueue
 * @param message why it is not open
 * @param maxResources a resource that is absent is unlimited, except in Kueue, which does not admit it at all
 * @param reserved held for jobs that were let in and have not placed their pods
 * @param free for each resource that has a limit
 * @param notes what looks wrong with it
 */
public record QueueRow(
        String uid,
        Type quotaType,
        String namespace,
        String name,
        String parent,
        State status,
        String message,
        Resources minResources,
        Resources maxResources,
        Resources used,
        Resources reserved,
        Resources waiting,
        Resources free,
        List<Flavor> flavors,
        long activeJobs,
        long waitingJobs,
        List<String> notes,
        Map<String, String> labels,
        Instant createdAt,
        @Nullable Instant deletedAt)
        implements Row {

    /** The first two are PaddleFlow's words. */
    public enum Type {
        VOLCANO("volcanoCapabilityQuota"),
        ELASTIC("elasticQuota"),
        KUEUE("kueueClusterQueue"),
        KUEUE_LOCAL("kueueLocalQueue");

        private final String word;

        Type(String word) {
            this.word = word;
        }

        @JsonValue
        @Override
        public String toString() {
            return word;
        }
    }

    public enum State {
        OPEN,
        CLOSING,
        CLOSED,
        UNAVAILABLE;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The share of a ClusterQueue that one ResourceFlavor supplies. */
    public record Flavor(String name, Resources nominal, Resources max, Resources used, Resources free) {}

    public boolean holds(JobRow job) {
        return switch (quotaType) {
            case VOLCANO, ELASTIC -> !job.inKueue() && job.queue().equals(name);
            case KUEUE -> job.inKueue() && job.queue().equals(name);
            case KUEUE_LOCAL -> job.localQueue().equals(name) && job.namespace().equals(namespace);
        };
    }

    /** Its name, with the namespace if it is a LocalQueue. */
    public String title() {
        return quotaType == Type.KUEUE_LOCAL ? namespace + "/" + name : name;
    }

    /** This queue once its object is gone. */
    public QueueRow deleted(Instant now) {
        Resources none = Resources.NONE;
        return new QueueRow(
                uid,
                quotaType,
                namespace,
                name,
                parent,
                State.UNAVAILABLE,
                "queue is deleted",
                minResources,
                maxResources,
                none,
                none,
                none,
                maxResources.times(0),
                List.of(),
                0,
                0,
                List.of(),
                labels,
                createdAt,
                now);
    }
}
