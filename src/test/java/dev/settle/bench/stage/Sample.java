package dev.settle.bench.stage;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * What one run cost. Whatever was not measured is NaN, which meets no target.
 *
 * @param stepMillis the median wait between one step's end and the next one's start
 */
public record Sample(double seconds, double cpuSeconds, double megabytes, double requests, double stepMillis) {
    /** What five times the work may cost: linear growth, with a tenth to spare. */
    public static final double FIVE_TIMES = 5.5;

    public static Sample since(long startNanos) {
        return between(startNanos, System.nanoTime());
    }

    static Sample between(long startNanos, long endNanos) {
        return new Sample((endNanos - startNanos) / 1e9, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }

    Sample withUse(double cpu, double peak) {
        return new Sample(seconds, cpu, peak, requests, stepMillis);
    }

    Sample withRequests(double count) {
        return new Sample(seconds, cpuSeconds, megabytes, count, stepMillis);
    }

    public Sample withStepMillis(double millis) {
        return new Sample(seconds, cpuSeconds, megabytes, requests, millis);
    }

    /** The cost of this and then another process. */
    public Sample then(Sample next) {
        return new Sample(
                seconds + next.seconds,
                cpuSeconds + next.cpuSeconds,
                Math.max(megabytes, next.megabytes),
                requests + next.requests,
                stepMillis);
    }

    public static Sample median(List<Sample> samples) {
        return new Sample(
                median(samples, Sample::seconds),
                median(samples, Sample::cpuSeconds),
                median(samples, Sample::megabytes),
                median(samples, Sample::requests),
                median(samples, Sample::stepMillis));
    }

    public static <T> double median(List<T> items, ToDoubleFunction<T> value) {
        double[] sorted = items.stream().mapToDouble(value).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public String brief() {
        return part(seconds < 1 ? "%.3f s" : "%.2f s", seconds) + part(", %.0f MB", megabytes);
    }

    /** With the processor time, which is read too seldom to be exact for a short run. */
    public String detailed() {
        return this + part(", %.2f s of CPU", cpuSeconds);
    }

    @Override
    public String toString() {
        return brief() + part(", %,.0f requests", requests) + part(", %,.0f ms a step", stepMillis);
    }

    private static String part(String format, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
    }
}
