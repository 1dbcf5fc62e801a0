package dev.settle.sandbox.sim;

import dev.settle.cluster.KubeObject;
import java.util.concurrent.CompletableFuture;

/** What a container does in the sandbox. Tests script it; otherwise it is {@link #USUAL}. */
public sealed interface Behaviour {
    /** An agent really runs. Any other container ends at once with code 0, and its pod is marked as simulated. */
    Behaviour USUAL = new Usual();

    /** Decides for each container, init containers too, when its turn comes. */
    interface Script {
        Behaviour of(KubeObject pod, String container);
    }

    static Exit succeed(String terminationMessage) {
        return new Exit(0, "Completed", terminationMessage, "");
    }

    static Exit fail(int exitCode, String terminationMessage) {
        return new Exit(exitCode, "Error", terminationMessage, "");
    }

    static Exit outOfMemory() {
        return new Exit(137, "OOMKilled", "", "");
    }

    /** Runs until it is released or its pod is stopped. */
    static Hold hold() {
        return waiting("", "");
    }

    /** Does not start, for a reason such as {@code ImagePullBackOff}, until it is released. */
    static Hold waiting(String reason, String message) {
        return new Hold(reason, message, "", new CompletableFuture<>());
    }

    record Usual() implements Behaviour {}

    record Exit(int code, String reason, String message, String log) implements Behaviour {
        public Exit logging(String text) {
            return new Exit(code, reason, message, text);
        }
    }

    /** Many containers may share one hold. Those that come after its release pass straight through. */
    record Hold(String waitingReason, String message, String log, CompletableFuture<Behaviour> next)
            implements Behaviour {
        public Hold logging(String text) {
            return new Hold(waitingReason, message, text, next);
        }

        public void release() {
            release(USUAL);
        }

        public void release(Behaviour then) {
            next.complete(then);
        }
    }
}
