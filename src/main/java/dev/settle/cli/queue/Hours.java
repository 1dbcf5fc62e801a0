package dev.settle.cli.queue;

import dev.settle.cli.queue.Cells.Columns;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Resource-hours, with a column for each resource that any row has. */
final class Hours {
    private static final int EXACT_DECIMALS = 6;

    private Hours() {}

    static <T> Columns<T> inTable(Columns<T> columns, List<T> rows, Function<T, Map<String, Double>> hours) {
        for (String name : resources(rows, hours)) {
            String header = name.toUpperCase(Locale.ROOT) + (Quantities.isBytes(name) ? "-GIB-H" : "-H");
            columns.add(header, row -> Cells.rounded(hours.apply(row).getOrDefault(name, 0.0), 2));
        }
        return columns;
    }

    static <T> Columns<T> inRecords(Columns<T> columns, List<T> rows, Function<T, Map<String, Double>> hours) {
        for (String name : resources(rows, hours)) {
            String header = name + (Quantities.isBytes(name) ? "_gib_hours" : "_hours");
            columns.add(
                    header,
                    row -> Cells.rounded(hours.apply(row).getOrDefault(name, 0.0), EXACT_DECIMALS)
                            .toPlainString());
        }
        return columns;
    }

    static Map<String, Double> json(Map<String, Double> hours) {
        Map<String, Double> rounded = new TreeMap<>(hours);
        rounded.replaceAll((name, value) -> Cells.rounded(value, EXACT_DECIMALS).doubleValue());
        return rounded;
    }

    private static <T> List<String> resources(List<T> rows, Function<T, Map<String, Double>> hours) {
        return rows.stream()
                .flatMap(row -> hours.apply(row).keySet().stream())
                .distinct()
                .map(name -> Resources.of(name, 0))
                .reduce(Resources.of(Quantities.CPU, 0), Resources::plus)
                .names();
    }
}
