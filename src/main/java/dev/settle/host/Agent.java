package dev.settle.host;

import java.io.IOException;
import java.util.List;

/** Work that runs inside a pod as {@code settle agent NAME}. It may be killed at any instant and run again. */
public interface Agent<R> {
    String name();

    /** The record that the request's JSON is bound to. */
    Class<R> requestType();

    /**
     * Does the work.
     *
     * @return the report, which becomes the pod's termination message: at most 4 KiB
     * @throws IOException with the cause in a sentence, which becomes the termination message of a failed pod
     */
    String run(R request, Host host) throws IOException;

    /** Implemented by a feature that has agents. */
    interface Provider {
        List<Agent<?>> agents();
    }
}
