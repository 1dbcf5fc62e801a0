package dev.settle.cluster;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Go and kubectl write them: {@code 90s}, {@code 1h30m}, {@code 1.5h}. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("\\G(\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|ms|s|m|h)");
    private static final Map<String, Long> NANOS = Map.of(
            "ns", 1L,
            "us", 1_000L,
            "µs", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "h", 3_600_000_000_000L);

    private Durations() {}

    /** @throws IllegalArgumentException if the text is not a duration of zero or more */
    public static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            long unit = Objects.requireNonNull(NANOS.get(part.group(2)));
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
        }
        if (end == 0 || end < text.length() || nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException("\"" + text + "\" is not a duration such as 90s, 10m or 1h30m");
        }
        return Duration.ofNanos(nanos.longValue());
    }

    /** To the millisecond, without the units that are zero. */
    public static String format(Duration duration) {
        StringBuilder text = new StringBuilder();
        if (duration.toHours() > 0) {
            text.append(duration.toHours()).append('h');
        }
        if (duration.toMinutesPart() > 0) {
            text.append(duration.toMinutesPart()).append('m');
        }
        long millis = duration.toMillis() % 60_000;
        if (millis > 0 || text.isEmpty()) {
            text.append(BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString())
                    .append('s');
        }
        return text.toString();
    }
}
