package dev.settle.cli.operation;

import dev.settle.cli.CommandGroup;
import picocli.CommandLine.Command;

/** The commands for upgrades, renewals and workflows. */
@Command(
        name = "operation",
        description = "Upgrade a kubeadm cluster, renew its certificates, or run commands on its nodes.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} apply --upgrade v1.34.3"},
        subcommands = {
            ApplyCommand.class,
            StatusCommand.class,
            ApproveCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            RetryCommand.class,
            SkipCommand.class,
            AbortCommand.class
        })
public final class OperationCommand extends CommandGroup {}
