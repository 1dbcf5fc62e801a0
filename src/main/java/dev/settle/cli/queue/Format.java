package dev.settle.cli.queue;

import dev.settle.cli.print.Output;
import dev.settle.cli.print.Terminal;
import dev.settle.text.Csv;
import picocli.CommandLine.Option;

/** {@code -o} for reports: {@link Output}'s formats, and CSV. */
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
        if (choice == Choice.CSV) {
            terminal.out()
                    .print(Csv.write(sheet.records().stream()
                            .skip(noHeaders ? 1 : 0)
                            .map(record -> record.stream()
                                    .map(cell -> Csv.cell(Terminal.clean(cell.toString())))
                                    .toList())
                            .toList()));
            return;
        }
        Output output = new Output(Output.Format.valueOf(choice.name()), noHeaders);
        output.printAll(
                terminal,
                sheet::document,
                sheet::names,
                () -> sheet.tables(output.isWide()).stream()
                        .filter(table -> !table.isEmpty())
                        .toList());
        if (output.isTable()) {
            sheet.remarks().forEach(terminal::say);
        }
    }
}
