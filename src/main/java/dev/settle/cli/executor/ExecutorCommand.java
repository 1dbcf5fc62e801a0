package dev.settle.cli.executor;

import dev.settle.cli.CommandGroup;
import picocli.CommandLine.Command;

@Command(
        name = "executor",
        description = "Run Testkube Tests on their Executors, as Jobs.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} run -f tests/"},
        subcommands = {RunCommand.class, CancelCommand.class, ListCommand.class, RenderCommand.class})
public final class ExecutorCommand extends CommandGroup {}
