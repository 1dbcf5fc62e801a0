package dev.settle.cli;

import dev.settle.cli.print.Output;
import dev.settle.cli.print.Table;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** What a run would do, as {@code plan -o json} prints it. */
record Plan(String context, boolean changes, List<Entry> items) {
    /**
     * @param action what happens to the object itself: create, update, replace, delete or unchanged
     * @param work what its reconciler would do
     */
    record Entry(
            String apiVersion,
            String kind,
            String namespace,
            String name,
            String action,
            boolean changes,
            List<String> work) {
        static Entry of(Ref ref, String action, boolean changes, List<String> work) {
            return new Entry(
                    ref.kind().apiVersion(), ref.kind().name(), ref.namespace(), ref.name(), action, changes, work);
        }

        String title() {
            return kind.toLowerCase(Locale.ROOT) + "/" + name;
        }
    }

    static Plan of(String context, List<Entry> items) {
        return new Plan(context, items.stream().anyMatch(Entry::changes), items);
    }

    /** @param most how many lines of each object's work to show */
    void print(Consumer<String> lines, int most) {
        List<String> text = new ArrayList<>(List.of("Context: " + context));
        for (Entry item : items) {
            text.add(item.title() + (item.namespace().isEmpty() ? "" : " in namespace " + item.namespace()) + ": "
                    + item.action());
            item.work().stream().limit(most).forEach(line -> text.add("  " + line));
            if (item.work().size() > most) {
                text.add("  and " + (item.work().size() - most) + " more; --dry-run shows all");
            }
        }
        lines.accept(String.join("\n", text));
    }

    void print(Terminal terminal, Output output) {
        if (output.isTable()) {
            print(terminal::print, Integer.MAX_VALUE);
            terminal.say(changes ? "Nothing was changed." : "No changes.");
        } else {
            output.print(
                    terminal,
                    this,
                    items.stream().filter(Entry::changes).map(Entry::title).toList(),
                    Table::new);
        }
    }
}
