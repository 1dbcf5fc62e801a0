package dev.settle.cli.webhook;

import dev.settle.cli.CommandGroup;
import picocli.CommandLine.Command;

@Command(
        name = "webhook",
        description = "Try out Webhooks, and look after the events that they send.",
        subcommands = {TestCommand.class, DeliveriesCommand.class, ReplayCommand.class},
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} test slack --event end-test-failed"})
public final class WebhookCommand extends CommandGroup {}
