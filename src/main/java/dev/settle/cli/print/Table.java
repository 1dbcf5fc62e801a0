package dev.settle.cli.print;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Columns as kubectl prints them. */
public final class Table {
    private static final int GAP = 3;

    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headers) {
        rows.add(List.of(headers));
    }

    public Table(List<String> headers) {
        rows.add(headers);
    }

    /** Only the first line of each cell is shown. */
    public Table row(Object... cells) {
        rows.add(Stream.of(cells)
                .map(cell -> Terminal.clean(cell.toString().lines().findFirst().orElse(""))
                        .replace('\t', ' '))
                .toList());
        return this;
    }

    public boolean isEmpty() {
        return rows.size() == 1;
    }

    public void print(Terminal terminal) {
        print(terminal, true);
    }

    public void print(Terminal terminal, boolean headers) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows.subList(headers ? 0 : 1, rows.size())) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                line.append(row.get(i))
                        .append(" ".repeat(widths[i] + GAP - row.get(i).length()));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        terminal.out().print(text);
        terminal.out().flush();
    }

    /** As in kubectl's AGE column: {@code 45s}, {@code 12m}, {@code 3h}, {@code 9d}. */
    public static String age(Instant since, Instant now) {
        Duration age = Duration.between(since, now);
        if (age.toMinutes() < 2) {
            return Math.max(0, age.toSeconds()) + "s";
        }
        return age.toHours() < 3 ? age.toMinutes() + "m" : age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
    }
}
