package dev.settle.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * What one run cost. Whatever was not measured is NaN, which meets no target.
 *
 * @param stepMillis the median wait between one step's end and the next one's start
 */
record Sample(double seconds, double megabytes, double requests, double stepMillis) {
    static Sample since(long startNanos) {
        return new Sample((System.nanoTime() - startNanos) / 1e9, Double.NaN, Double.NaN, Double.NaN);
    }

    Sample withMegabytes(double peak) {
        return new Sample(seconds, peak, requests, stepMillis);
    }

    Sample withRequests(double count) {
        return new Sample(seconds, megabytes, count, stepMillis);
    }

    Sample withStepMillis(double millis) {
        return new Sample(seconds, megabytes, requests, millis);
    }

    static Sample median(List<Sample> samples) {
        return new Sample(
                median(samples, Sample::seconds), median(samples, Sample::megabytes),
                median(samples, Sample::requests), median(samples, Sample::stepMillis));
    }

    static <T> double median(List<T> items, ToDoubleFunction<T> value) {
        double[] sorted = items.stream().mapToDouble(value).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    @Override
    public String toString() {
        return part(seconds < 1 ? "%.3f s" : "%.2f s", seconds)
                + part(", %.0f MB", megabytes)
                + part(", %,.0f requests", requests)
                + part(", %.0f ms a step", stepMillis);
    }

    private static String part(String format, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
    }
}
