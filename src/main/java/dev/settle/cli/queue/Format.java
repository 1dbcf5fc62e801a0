package dev.settle.cli.queue;

import dev.settle.cli.print.Table;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Json;
import dev.settle.text.Csv;
import java.util.List;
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
                terminal.out()
                        .print(Csv.write(sheet.records().stream()
                                .skip(noHeaders ? 1 : 0)
                                .map(record -> record.stream()
                                        .map(cell -> Csv.cell(Terminal.clean(cell.toString())))
                                        .toList())
                                .toList()));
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
}
