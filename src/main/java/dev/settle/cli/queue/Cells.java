package dev.settle.cli.queue;

import dev.settle.cli.print.Table;
import dev.settle.cluster.Durations;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values as the reports show them. */
final class Cells {
    private static final int BAR = 10;

    /** A column of a table or of CSV. */
    record Column<T>(String header, Function<T, @Nullable Object> cell) {}

    /** Columns in the making. */
    static final class Columns<T> {
        private final List<Column<T>> columns = new ArrayList<>();

        Columns<T> add(String header, Function<T, @Nullable Object> cell) {
            return addIf(true, header, cell);
        }

        Columns<T> addIf(boolean wanted, String header, Function<T, @Nullable Object> cell) {
            if (wanted) {
                columns.add(new Column<>(header, cell));
            }
            return this;
        }

        /** An empty cell is a dash, so that the columns can be split on spaces. */
        Table table(List<T> rows) {
            Table table = new Table(columns.stream().map(Column::header).toList());
            rows.forEach(row -> table.row(cells(row).stream()
                    .map(cell -> cell.toString().isEmpty() ? "-" : cell)
                    .toArray()));
            return table;
        }

        List<List<Object>> records(List<T> rows) {
            List<List<Object>> records = new ArrayList<>();
            records.add(columns.stream().<Object>map(Column::header).toList());
            rows.forEach(row -> records.add(cells(row)));
            return records;
        }

        private List<Object> cells(T row) {
            return columns.stream()
                    .map(column -> Objects.requireNonNullElse(column.cell().apply(row), (Object) ""))
                    .toList();
        }
    }

    private Cells() {}

    static String amount(Resources amounts, String name) {
        return Quantities.format(name, amounts.get(name));
    }

    /** In cores, bytes or pieces. */
    static String number(Resources amounts, String name) {
        return Quantities.plain(name, amounts.get(name)).toString();
    }

    /** Rounded down, as kubectl does. */
    static long percent(long part, long whole) {
        return whole == 0 ? 0 : (long) (part * 100.0 / whole);
    }

    static String bar(long part, long whole) {
        int filled = (int) Math.min(BAR, Math.max(part > 0 ? 1 : 0, percent(part, whole) * BAR / 100));
        return whole == 0 ? "" : "█".repeat(filled) + "░".repeat(BAR - filled) + " " + percent(part, whole) + "%";
    }

    static String length(Duration length) {
        return Durations.format(length.truncatedTo(length.toHours() > 0 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS));
    }

    static BigDecimal rounded(double value, int decimals) {
        return BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP);
    }
}
