package dev.settle.serve;

import dev.settle.reconcile.engine.Report;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/** Prometheus metrics. Labels name kinds and never objects, so that the number of series is bounded. */
final class Metrics {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;
    private static final double NANOS_PER_SECOND = 1e9;

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter passes =
            counter("settle_reconciles_total", "Passes over an object, by what came of them", "result");
    private final Counter errors = counter("settle_reconcile_errors_total", "Passes that could not be made", "reason");
    private final Histogram durations = Histogram.builder()
            .name("settle_reconcile_duration_seconds")
            .help("How long a pass took, with its writes")
            .labelNames("kind")
            .classicOnly()
            .classicUpperBounds(0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)
            .withoutExemplars()
            .register(registry);

    private Counter counter(String name, String help, String label) {
        return Counter.builder()
                .name(name)
                .help(help)
                .labelNames("kind", label)
                .withoutExemplars()
                .register(registry);
    }

    /** Starts a kind's series at zero, so that its first error shows as a rise. */
    void expect(String kind) {
        passes.initLabelValues(kind, "settled");
        errors.initLabelValues(kind, Report.FORBIDDEN);
        errors.initLabelValues(kind, Report.INTERNAL_ERROR);
        durations.initLabelValues(kind);
    }

    void gauge(String name, String help, DoubleSupplier value) {
        gauges(name, help, series -> series.call(value.getAsDouble()));
    }

    void gauges(String name, String help, Consumer<GaugeWithCallback.Callback> values, String... labels) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .callback(values)
                .register(registry);
    }

    void count(Report report, String result, Duration took) {
        String kind = report.ref().kind().name();
        passes.labelValues(kind, result).inc();
        durations.labelValues(kind).observe(took.toNanos() / NANOS_PER_SECOND);
        if (report.state() == Report.State.FAULT || report.state() == Report.State.RETRYING) {
            errors.labelValues(kind, report.outcome().reason()).inc();
        }
    }

    byte[] scrape() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape(), EscapingScheme.UNDERSCORE_ESCAPING);
        return text.toByteArray();
    }
}
