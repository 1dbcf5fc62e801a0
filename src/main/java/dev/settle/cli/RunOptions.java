package dev.settle.cli;

import java.time.Duration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that reconciles. */
public final class RunOptions {
    private static final Duration NO_LIMIT = Duration.ofDays(36_500);

    @Option(
            names = "--timeout",
            order = 700,
            paramLabel = "TIME",
            description = "Stop after this long, such as 10m (default: no limit).")
    private Duration timeout = Duration.ZERO;

    @Option(
            names = "--dry-run",
            order = 701,
            arity = "0..1",
            fallbackValue = "client",
            paramLabel = "MODE",
            description = "Print the plan and change nothing. kubectl's client and server are the same here.")
    private DryRun dryRun = DryRun.NONE;

    @Option(
            names = {"-y", "--yes"},
            order = 702,
            description = "Do not ask before restarting or draining anything.")
    private boolean yes;

    @Mixin
    final ReportOptions reports = new ReportOptions();

    public Duration limit() {
        return timeout.isZero() ? NO_LIMIT : timeout;
    }

    public boolean isDryRun() {
        return dryRun != DryRun.NONE;
    }

    public boolean isConfirmed() {
        return yes;
    }
}
