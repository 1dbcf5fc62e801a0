package dev.settle.executor.model;

import org.jspecify.annotations.Nullable;

/** Testkube is written in Go, where a string that is absent and one that is empty are the same. */
public final class Text {
    private Text() {}

    public static boolean isSet(@Nullable String text) {
        return text != null && !text.isEmpty();
    }

    /** The first that is set, or else the empty string. */
    public static String first(@Nullable String... candidates) {
        for (String candidate : candidates) {
            if (candidate != null && !candidate.isEmpty()) {
                return candidate;
            }
        }
        return "";
    }
}
