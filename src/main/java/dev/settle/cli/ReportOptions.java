package dev.settle.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files that a pipeline shows. {@link Reports} writes them for any command that has these options. */
public final class ReportOptions {
    static final String JUNIT = "--junit";
    static final String SUMMARY = "--summary";

    @Option(names = JUNIT, order = 750, paramLabel = "FILE", description = "Write the result as JUnit XML.")
    @Nullable
    Path junit;

    @Option(names = SUMMARY, order = 751, paramLabel = "FILE", description = "Write the result as Markdown.")
    @Nullable
    Path summary;
}
