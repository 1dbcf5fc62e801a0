package dev.settle.kubebench.compare;

import dev.settle.kubebench.model.Metric.Better;
import dev.settle.kubebench.model.Numbers;
import dev.settle.kubebench.results.Row;
import dev.settle.kubebench.results.Series;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One metric of one row against its baseline.
 *
 * @param change of the median, as a fraction of the baseline's; absent if that is zero
 */
public record Difference(
        String benchmark,
        Map<String, String> parameters,
        String metric,
        @Nullable Series baseline,
        @Nullable Series current,
        @Nullable Double change,
        Judgement judgement,
        String message) {

    /** Rounding must not turn a change of exactly the tolerance into a regression. */
    private static final double SLACK = 1 + 1e-9;

    private static final String HIDDEN = ", which hides the tolerance; use more repeats";

    /** What the difference means. */
    public enum Judgement {
        Regressed,
        Missing,
        Improved,
        WithinNoise,
        WithinTolerance,
        /** Nobody said which way is better. */
        NotJudged;

        public boolean fails() {
            return this == Regressed || this == Missing;
        }
    }

    static Difference of(
            Row row, String metric, @Nullable Series before, @Nullable Series now, Optional<Gate.Rule> rule) {
        if (now == null || before == null) {
            boolean harmless = now != null && rule.isEmpty();
            String where = now == null ? "this run has no value" : "the baseline has no value";
            return new Difference(
                    row.benchmark(),
                    row.parameters(),
                    metric,
                    before,
                    now,
                    null,
                    harmless ? Judgement.NotJudged : Judgement.Missing,
                    where);
        }
        double delta = now.median() - before.median();
        double noise = before.noise() + now.noise();
        double allowed = rule.map(Gate.Rule::tolerance).orElse(0.0) * Math.abs(before.median()) * SLACK;
        boolean worse = rule.filter(found -> (found.better() == Better.HIGHER) == (delta < 0))
                .isPresent();
        Judgement judgement;
        String message = rule.map(
                        found -> found.better() + " is better, tolerance " + Numbers.percent(found.tolerance()))
                .orElse("");
        if (rule.isEmpty()) {
            judgement = Judgement.NotJudged;
        } else if (noise > 0 && Math.abs(delta) <= noise && !now.standsApartFrom(before)) {
            judgement = Judgement.WithinNoise;
            message = "the noise is " + Numbers.brief(noise) + (worse && Math.abs(delta) > allowed ? HIDDEN : "");
        } else if (Math.abs(delta) <= allowed) {
            judgement = Judgement.WithinTolerance;
        } else {
            judgement = worse ? Judgement.Regressed : Judgement.Improved;
        }
        Double change = before.median() == 0 ? null : delta / Math.abs(before.median());
        return new Difference(row.benchmark(), row.parameters(), metric, before, now, change, judgement, message);
    }

    /** Whether it passed only because the measurements are too noisy to tell. */
    public boolean inconclusive() {
        return message.endsWith(HIDDEN);
    }

    /** The rest of a sentence that starts with the metric's name. */
    public String describe() {
        if (baseline == null || current == null) {
            return "is missing: " + message;
        }
        return "went from " + baseline.describe() + " to " + current.describe() + ", " + describeChange() + " ("
                + message + ")";
    }

    /** Such as {@code +12.5%}; a dash if there is none. */
    private String describeChange() {
        return change == null ? "-" : (change > 0 ? "+" : "") + Numbers.percent(change);
    }

    /** The cells under {@link Comparison#HEADERS}. */
    public List<String> cells() {
        return List.of(
                benchmark,
                parameters.isEmpty() ? "-" : Row.describe(parameters),
                metric,
                baseline == null ? "-" : baseline.describe(),
                current == null ? "-" : current.describe(),
                describeChange(),
                judgement.name(),
                message);
    }
}
