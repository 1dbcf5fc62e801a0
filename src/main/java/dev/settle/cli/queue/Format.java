package dev.settle.cli.queue;

import dev.settle.cli.Table;
import dev.settle.cli.Terminal;
import dev.settle.cluster.Json;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import picocli.CommandLine.Option;

/** {@code -o} for reports, which have CSV beside kubectl's formats. */
final class Format {
    @Option(
            names = {"-o", "--output"},
            order = 800,
            paramLabel = "FORMAT",
            description = "table (default), wide, json, yaml, csv or name.")
    private Choice choice = Choice.TABLE;

    @Option(names = "--no-headers", order = 801, description = "Print tables and CSV without their first line.")
    private boolean noHeaders;

    private enum Choice {
        TABLE,
        WIDE,
        JSON,
        YAML,
        CSV,
        NAME
    }

    void print(Terminal terminal, Sheet sheet) {
        switch (choice) {
            case JSON -> terminal.out().print(Json.pretty(sheet.document()));
            case YAML -> terminal.out().print(Json.yaml(sheet.document()));
            case NAME -> sheet.names().forEach(terminal::print);
            case CSV ->
                sheet.records().stream()
                        .skip(noHeaders ? 1 : 0)
                        .forEach(record -> terminal.print(CSVFormat.DEFAULT.format(
                                record.stream().map(Format::cell).toArray())));
            case TABLE, WIDE -> {
                List<Table> tables = sheet.tables(choice == Choice.WIDE).stream()
                        .filter(table -> !table.isEmpty())
                        .toList();
                for (int i = 0; i < tables.size(); i++) {
                    terminal.out().print(i == 0 ? "" : "\n");
                    tables.get(i).print(terminal, !noHeaders);
                }
                sheet.remarks().forEach(terminal::say);
            }
        }
    }

    /** A spreadsheet would run text that starts like a formula. */
    private static String cell(Object value) {
        String text = value.toString();
        return value instanceof String && !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0
                ? "'" + text
                : text;
    }
}
