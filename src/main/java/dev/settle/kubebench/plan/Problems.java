package dev.settle.kubebench.plan;

import dev.settle.cluster.Problem;
import dev.settle.cluster.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with a spec, so that all of it is reported together. */
final class Problems {
    private final List<Problem> all = new ArrayList<>();

    void add(String path, String message) {
        all.add(new Problem(path, message));
    }

    void unless(boolean fine, String path, String message) {
        if (!fine) {
            add(path, message);
        }
    }

    /** Reports why a parser refuses the text, if there is any text. */
    void parsing(@Nullable String text, String path, Function<String, ?> parser) {
        try {
            var unused = Optional.ofNullable(text).map(parser);
        } catch (IllegalArgumentException e) {
            add(path, String.valueOf(e.getMessage()));
        }
    }

    /** Reports a name that is already among those seen. */
    void once(Set<String> seen, String name, String path, String what) {
        unless(seen.add(name), path, "there is already " + what + " " + Spelling.quote(name));
    }

    /** Calls the check with each item and its path. */
    static <T> void each(List<T> items, String path, BiConsumer<T, String> check) {
        for (int i = 0; i < items.size(); i++) {
            check.accept(items.get(i), path + "[" + i + "]");
        }
    }

    List<Problem> list() {
        return List.copyOf(all);
    }
}
