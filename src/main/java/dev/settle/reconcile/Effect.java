package dev.settle.reconcile;

import java.io.IOException;

/**
 * A change outside the cluster, such as an SQL write or an HTTP call. Equal effects are the same piece of work, so
 * write each as a record. A crash can make one run again.
 */
public interface Effect<T> {
    String describe();

    T run() throws IOException;

    /** What came of an effect. */
    sealed interface Result<T> {
        record Done<T>(T value) implements Result<T> {}

        record Failed<T>(String message) implements Result<T> {}
    }
}
