package dev.settle.bench;

import java.math.BigDecimal;
import java.util.Locale;

/** A line of the table. Whether it meets its target is worked out from the figures that it shows. */
record Row(String work, Sample measured, String other, Sample reference, String target, boolean met) {
    static final String HEADER =
            "| Work | settle | Compared with | Time ratio | Target | Met |\n|---|---|---|---|---|---|";

    /** Linear growth, with a tenth to spare. */
    static final double FIVE_TIMES = 5.5;

    static Row of(String work, Sample measured, String other, Sample reference, double mostTimes) {
        String most = BigDecimal.valueOf(mostTimes).stripTrailingZeros().toPlainString();
        return new Row(
                work,
                measured,
                other,
                reference,
                "at most " + most + "x",
                measured.seconds() <= mostTimes * reference.seconds());
    }

    /** For five times the work of the reference. */
    static Row linear(String work, Sample measured, String other, Sample reference) {
        return of(work, measured, other, reference, FIVE_TIMES)
                .and("requests too", measured.requests() <= FIVE_TIMES * reference.requests());
    }

    Row under(int megabytes) {
        return and("under " + megabytes + " MB", measured.megabytes() < megabytes);
    }

    Row and(String also, boolean holds) {
        return new Row(work, measured, other, reference, target + ", " + also, met && holds);
    }

    static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "| %s | %s | %s: %s | %.2fx | %s | %s |",
                work,
                measured,
                other,
                reference,
                measured.seconds() / reference.seconds(),
                target,
                met ? "yes" : "no");
    }
}
