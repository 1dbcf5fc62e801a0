package dev.settle.shim;

import dev.settle.text.Prose;
import java.util.List;

/** Lists that stay short, however many nodes or pods there are. */
final class Listing {
    private static final int SHOWN = 5;

    private Listing() {}

    static String of(List<String> items) {
        return of(items, ", ");
    }

    static String of(List<String> items, String separator) {
        String first = String.join(separator, items.subList(0, Math.min(SHOWN, items.size())));
        return items.size() > SHOWN ? first + separator + "and " + (items.size() - SHOWN) + " more" : first;
    }

    static String nodes(int count) {
        return Prose.count(count, "node");
    }
}
