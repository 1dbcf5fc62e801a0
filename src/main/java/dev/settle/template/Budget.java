package dev.settle.template;

/** The work that one rendering may still do. Counting steps, not time, gives the same answer on every machine. */
final class Budget {
    private static final int CHARACTERS_IN_A_STEP = 16;

    private final int steps;
    private long spent;

    Budget(int steps) {
        this.steps = steps;
    }

    void step() {
        handle(0);
    }

    void handle(long characters) {
        spent += 1 + characters / CHARACTERS_IN_A_STEP;
        if (spent > steps) {
            throw new Fault("the template takes more than " + steps + " steps");
        }
    }

    /** Call before making text of this length. */
    static void allow(long length) {
        if (length > Template.MAX_OUTPUT) {
            throw new Fault("the template makes more than " + Template.MAX_OUTPUT / 1024 / 1024 + " MiB of text");
        }
    }

    static void append(StringBuilder out, String text) {
        allow((long) out.length() + text.length());
        out.append(text);
    }
}
