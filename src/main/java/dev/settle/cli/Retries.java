package dev.settle.cli;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Backoff;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** For the few writes that a command makes before the engine runs. Each must be safe to make twice. */
final class Retries {
    private static final int TRIES = 6;

    private Retries() {}

    static <T> T of(Supplier<T> write) {
        for (int failures = 1; ; failures++) {
            try {
                return write.get();
            } catch (ApiException e) {
                if (!e.isTransient() || failures == TRIES) {
                    throw e;
                }
                LockSupport.parkNanos(Backoff.RECONNECT.after(failures, e).toNanos());
            }
        }
    }
}
