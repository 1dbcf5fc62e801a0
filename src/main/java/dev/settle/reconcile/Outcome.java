package dev.settle.reconcile;

/** Where an object stands. The reason is one CamelCase word; the message is for people, and holds no secret. */
public sealed interface Outcome {
    String reason();

    String message();

    /** The spec was seen to hold. */
    record Settled(String reason, String message) implements Outcome {}

    /** Under way, or waiting for something that needs no person. */
    record Working(String reason, String message) implements Outcome {}

    /** Waiting for a person. The message says what to do. */
    record Blocked(String reason, String message) implements Outcome {}

    /** Over, and the spec does not hold. */
    record Failed(String reason, String message) implements Outcome {}
}
