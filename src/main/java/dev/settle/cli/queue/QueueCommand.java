package dev.settle.cli.queue;

import dev.settle.cli.CommandGroup;
import picocli.CommandLine.Command;

/** {@code settle queue}. */
@Command(
        name = "queue",
        description = "Job history, queue and node accounting, and why a job waits.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} status"},
        subcommands = {SyncCommand.class, StatusCommand.class, JobsCommand.class, NodesCommand.class, WhyCommand.class})
public final class QueueCommand extends CommandGroup {}
