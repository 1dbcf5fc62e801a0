package dev.settle.cli.controller;

import dev.settle.cli.CommandGroup;
import picocli.CommandLine.Command;

@Command(
        name = "controller",
        description = "Run settle continuously, and install it in a cluster.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} install --image registry.example/settle:1"},
        subcommands = {ServeCommand.class, InstallCommand.class, UninstallCommand.class, ManifestsCommand.class})
public final class ControllerCommand extends CommandGroup {}
