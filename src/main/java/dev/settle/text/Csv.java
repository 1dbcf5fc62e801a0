package dev.settle.text;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Comma-separated values with LF endings. */
public final class Csv {
    private static final CSVFormat FORMAT =
            CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
    private static final Pattern FORMULA = Pattern.compile("^[-+=@\\t\\r]");

    private Csv() {}

    /** The text, marked so that a spreadsheet does not run it as a formula. */
    public static String cell(String text) {
        return FORMULA.matcher(text).find() && Decimals.parse(text).isEmpty() ? "'" + text : text;
    }

    public static String write(List<List<String>> rows) {
        return rows.stream().map(row -> FORMAT.format(row.toArray()) + "\n").collect(Collectors.joining());
    }

    public static List<List<String>> read(String text) throws IOException {
        try (CSVParser parser = CSVParser.parse(text, FORMAT)) {
            return parser.stream().map(CSVRecord::toList).toList();
        }
    }
}
