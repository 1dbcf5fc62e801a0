package dev.settle.text;

/** The end of a text that may be too long to hold. */
public final class Tail {
    private final int chars;
    private final StringBuilder kept = new StringBuilder();

    public Tail(int chars) {
        this.chars = chars;
    }

    public Tail append(CharSequence more) {
        kept.append(more);
        if (kept.length() > 2 * chars) {
            kept.delete(0, kept.length() - chars);
        }
        return this;
    }

    /** It starts at a whole character, and has no space at its end. */
    public String text() {
        int start = Math.max(0, kept.length() - chars);
        boolean halved = start < kept.length() && Character.isLowSurrogate(kept.charAt(start));
        return kept.substring(halved ? start + 1 : start).stripTrailing();
    }
}
