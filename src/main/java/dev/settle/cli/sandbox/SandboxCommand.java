package dev.settle.cli.sandbox;

import dev.settle.cli.CommandGroup;
import picocli.CommandLine.Command;

@Command(
        name = "sandbox",
        description = "Run a local cluster with simulated nodes, to rehearse on.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} up --nodes 20"},
        subcommands = {UpCommand.class, DownCommand.class, EnvCommand.class})
public final class SandboxCommand extends CommandGroup {}
