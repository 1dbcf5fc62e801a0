package dev.settle.queue.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is stored about one object of a cluster. Each component of the record is a column. */
public interface Row {
    String uid();

    /** When the object was found to be gone. Only rows that outlive their objects have this. */
    default @Nullable Instant deletedAt() {
        return null;
    }
}
