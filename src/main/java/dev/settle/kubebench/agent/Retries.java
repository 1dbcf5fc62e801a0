package dev.settle.kubebench.agent;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Backoff;
import dev.settle.host.Host;
import java.io.IOException;
import java.util.function.Supplier;

/** Rides out an API server that is away for a while, which must not cost a benchmark of hours its result. */
record Retries(Host host) {
    private static final int TRIES = 12;

    <T> T patiently(Supplier<T> request) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return request.get();
            } catch (ApiException e) {
                if (!e.isTransient() || tries == TRIES || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                host.pause(Backoff.RECONNECT.after(tries, e));
            }
        }
    }
}
