package dev.settle.kubebench.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.settle.cluster.Doc;
import org.jspecify.annotations.Nullable;

/** A batch queue. */
public record Queue(
        @Doc("A Kueue LocalQueue in this namespace, or a Volcano Queue.")
        String name,

        @Doc("By default, whichever has a queue of this name.") @Nullable
        Scheduler scheduler) {

    /** Who owns the queue. */
    public enum Scheduler {
        @JsonProperty("kueue")
        KUEUE,
        @JsonProperty("volcano")
        VOLCANO
    }
}
