package dev.settle.cli.kubebench;

import dev.settle.cli.CommandGroup;
import picocli.CommandLine.Command;

/** The commands for benchmarks. */
@Command(
        name = "kubebench",
        description = "Run benchmarks, keep their results, and catch regressions.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} run -f benchmark.yaml --repeat 5"},
        subcommands = {
            RunCommand.class,
            CancelCommand.class,
            RenderCommand.class,
            ResultsCommand.class,
            CompareCommand.class
        })
public final class KubebenchCommand extends CommandGroup {}
