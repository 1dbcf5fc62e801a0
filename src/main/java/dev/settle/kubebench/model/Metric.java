package dev.settle.kubebench.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.settle.cluster.Doc;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the user says about one of the benchmark's numbers. The numbers of result.json need no entry to be kept. */
public record Metric(
        String name,

        @Doc("The task that reports it. Any task by default.") @Nullable
        String task,

        @Doc("A regular expression over the log. Its first group in the last match is the number.") @Nullable
        String pattern,

        @Nullable String unit,

        @Doc("Which way is good. A comparison judges only metrics that have this.") @Nullable
        Better better,

        @Doc("How much worse than the baseline is accepted, such as 10%. The default is 5%.") @Nullable
        String tolerance,

        @Doc("How the values of a task's copies and pods become one. The default is median.") @Nullable
        Combine combine) {

    /** Whether this is about a reported metric, whose name may have one of these tasks in front. */
    public boolean covers(String reported, Collection<String> tasks) {
        return reported.equals(name)
                || tasks.stream()
                        .anyMatch(one -> (task == null || one.equals(task)) && reported.equals(one + "/" + name));
    }

    /** The direction of improvement. */
    public enum Better {
        @JsonProperty("higher")
        HIGHER,
        @JsonProperty("lower")
        LOWER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A way to make one number of several. */
    public enum Combine {
        @JsonProperty("median")
        MEDIAN,
        @JsonProperty("mean")
        MEAN,
        @JsonProperty("sum")
        SUM,
        @JsonProperty("min")
        MIN,
        @JsonProperty("max")
        MAX;

        /** @param values at least one */
        public double of(List<Double> values) {
            return switch (this) {
                case MEDIAN -> Numbers.quantile(values, 0.5);
                case MEAN -> Numbers.sum(values) / values.size();
                case SUM -> Numbers.sum(values);
                case MIN -> Collections.min(values);
                case MAX -> Collections.max(values);
            };
        }
    }
}
