package dev.settle.operation.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Shape;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a drain may evict, and how long it may take. */
public record DrainPolicy(
        @Doc("How long evictions may be held up; 10m by default.") @Nullable
        Duration timeout,

        @Doc("Also evicts pods that no controller would replace.")
        boolean force,

        @Doc("Also evicts pods with emptyDir volumes, whose data is lost.")
        boolean deleteEmptyDirData,

        @Doc("Pods that are left to finish, not evicted.") @Shape(LabelSelector.class) @Nullable
        JsonNode waitFor,

        @Doc("How long those pods are waited for; without end by default.") @Nullable
        Duration waitTimeout) {

    public static final DrainPolicy DEFAULT = new DrainPolicy(null, false, false, null, null);

    public Duration timeoutOrDefault() {
        return timeout == null ? Duration.ofMinutes(10) : timeout;
    }
}
