package dev.settle.cli.print;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** {@code -o}, as kubectl has it. */
public final class Output {
    @Option(
            names = {"-o", "--output"},
            order = 800,
            paramLabel = "FORMAT",
            description = "table (default), wide, json, yaml or name.")
    private Format format = Format.TABLE;

    @Option(names = "--no-headers", order = 801, description = "Print tables without their first line.")
    private boolean noHeaders;

    public enum Format {
        TABLE,
        WIDE,
        JSON,
        YAML,
        NAME
    }

    public Output() {}

    /** For a command whose {@code -o} has more formats than these. */
    public Output(Format format, boolean noHeaders) {
        this.format = format;
        this.noHeaders = noHeaders;
    }

    public boolean isWide() {
        return format == Format.WIDE;
    }

    /** Whether stdout is for people, so that more than the result may go there. */
    public boolean isTable() {
        return format == Format.TABLE || format == Format.WIDE;
    }

    /** Prints objects: in JSON and YAML as a {@code List}, however many there are. */
    public void print(Terminal terminal, List<KubeObject> objects, Supplier<Table> table) {
        List<String> names =
                objects.stream().map(object -> nameOf(object.ref())).toList();
        print(terminal, Json.object("apiVersion", "v1", "kind", "List", "items", objects), names, table);
    }

    /** @param document a tree or a record */
    public void print(Terminal terminal, Object document, List<String> names, Supplier<Table> table) {
        printAll(terminal, () -> document, () -> names, () -> List.of(table.get()));
    }

    /** Makes only the form that is asked for. Tables have an empty line between them. */
    public void printAll(
            Terminal terminal, Supplier<Object> document, Supplier<List<String>> names, Supplier<List<Table>> tables) {
        switch (format) {
            case JSON -> terminal.out().print(Json.pretty(document.get()));
            case YAML -> terminal.out().print(Json.yaml(document.get()));
            case NAME -> names.get().forEach(terminal::print);
            case TABLE, WIDE -> {
                String between = "";
                for (Table table : tables.get()) {
                    terminal.out().print(between);
                    table.print(terminal, !noHeaders);
                    between = "\n";
                }
            }
        }
        terminal.out().flush();
    }

    /** In a form that kubectl takes back. */
    private static String nameOf(Ref ref) {
        return ref.kind().singular()
                + (ref.kind().group().isEmpty() ? "" : "." + ref.kind().group()) + "/" + ref.name();
    }
}
