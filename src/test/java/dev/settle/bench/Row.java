package dev.settle.bench;

import dev.settle.bench.stage.Sample;
import java.math.BigDecimal;
import java.util.Locale;

/** A line of the table. Whether it meets its target is worked out from the figures that it shows. */
record Row(String work, Sample measured, String comparison, String target, boolean met) {
    static final String HEADER =
            "| Work | settle | Compared with | Time ratio | Target | Met |\n|---|---|---|---|---|---|";

    private static final int STEP_MILLIS = 100;

    static Row of(String work, Sample measured, String other, Sample reference, double mostTimes) {
        double ratio = measured.seconds() / reference.seconds();
        return new Row(
                work,
                measured,
                String.format(Locale.ROOT, "%s: %s | %.2fx", other, reference, ratio),
                "at most " + BigDecimal.valueOf(mostTimes).stripTrailingZeros().toPlainString() + "x",
                ratio <= mostTimes);
    }

    /** For five times the work of the reference. */
    static Row linear(String work, Sample measured, String other, Sample reference) {
        return of(work, measured, other, reference, Sample.FIVE_TIMES)
                .and("requests too", measured.requests() <= Sample.FIVE_TIMES * reference.requests());
    }

    static Row step(String work, Sample measured) {
        return new Row(work, measured, "|", STEP_MILLIS + " ms a step", measured.stepMillis() <= STEP_MILLIS);
    }

    Row under(int megabytes) {
        return and("under " + megabytes + " MB", measured.megabytes() < megabytes);
    }

    private Row and(String also, boolean holds) {
        return new Row(work, measured, comparison, target + ", " + also, met && holds);
    }

    static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    @Override
    public String toString() {
        return "| " + String.join(" | ", work, measured.toString(), comparison, target, met ? "yes" : "no") + " |";
    }
}
