package dev.settle.operation.plan;

/** The cluster, as it is, does not allow what a spec asks. The message says why. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
        super(message);
    }
}
