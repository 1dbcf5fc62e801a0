package dev.settle.cli.webhook;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.Result;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.engine.Report;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.outbox.Outbox;
import dev.settle.webhook.outbox.Progress;
import dev.settle.webhook.outbox.Replay;
import dev.settle.webhook.spec.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Send events again, as the Webhook is now. With no ID or option, try those that wait at once.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} slack --failed"})
final class ReplayCommand extends ClusterCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The Webhook.")
    @Completes("Webhook")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "ID", description = "Deliveries, as 'webhook deliveries' lists them.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--failed", description = "Every failed event that is still kept.")
    private boolean failed;

    @Option(names = "--all", description = "Every event that is still kept, delivered or failed.")
    private boolean all;

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        KubeObject webhook = session.require(Kinds.WEBHOOK, name);
        Replay replay = Replay.of(new Outbox(webhook, session.view()), ids, all || failed, all);
        if (replay.due().isEmpty()) {
            terminal().say("Nothing to send for " + webhook + ".");
            return print(session, webhook, List.of(), Exit.SETTLED);
        } else if (options.isDryRun()) {
            terminal().say("These would be sent, in this order:");
            return print(session, webhook, replay.due(), Exit.SETTLED);
        }
        replay.queue(session.api());
        Run run = new Run(session, options, output);
        Result result = run.request(List.of(webhook), Map.of(Requests.RETRY, webhook.resourceVersion()));
        Outbox after = new Outbox(webhook, session.view());
        // A run waits only briefly for a Webhook, so go on for as long as its receiver takes events.
        for (int left = replay.due().size();
                isUnderWay(result, replay.waitingIn(after), left);
                after = new Outbox(webhook, session.view())) {
            left = replay.waitingIn(after);
            result = run.resume(List.of(webhook));
        }
        return print(session, webhook, replay.keptIn(after), exit(result, replay, after));
    }

    private boolean isUnderWay(Result result, int waiting, int waitedBefore) {
        return result.exit() == Exit.SETTLED
                && waiting > 0
                && waiting < waitedBefore
                && !terminal().interruption().isDone();
    }

    private Exit exit(Result result, Replay replay, Outbox after) {
        if (result.exit() != Exit.SETTLED) {
            return result.exit();
        } else if (replay.keptIn(after).stream().anyMatch(delivery -> delivery.state() == Progress.State.Failed)) {
            terminal().say("error: some events failed; RESULT says why");
            return Exit.FAILED;
        } else if (replay.waitingIn(after) > 0) {
            result.reports().stream()
                    .filter(report -> report.state() == Report.State.RESTING)
                    .forEach(report -> terminal()
                            .say(report.ref() + ": " + report.outcome().message()));
            return Exit.UNFINISHED;
        }
        return Exit.SETTLED;
    }

    private Exit print(Session session, KubeObject webhook, List<Delivery> deliveries, Exit exit) {
        if (!deliveries.isEmpty() || !output.isTable()) {
            new DeliveryList()
                    .add(webhook, deliveries)
                    .print(terminal(), output, false, session.api().now());
        }
        return exit;
    }
}
