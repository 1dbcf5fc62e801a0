package dev.settle.cli.webhook;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.NamespaceOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.View;
import dev.settle.webhook.outbox.Outbox;
import dev.settle.webhook.outbox.Progress;
import dev.settle.webhook.spec.Kinds;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "deliveries",
        description = "List the events that wait to be sent, and the latest that were delivered or failed.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} slack --state failed"})
final class DeliveriesCommand extends ClusterCommand {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "A Webhook (default: all in the namespace).")
    @Completes("Webhook")
    private @Nullable String name;

    @Mixin
    private final NamespaceOptions namespaces = new NamespaceOptions();

    @Option(names = "--state", paramLabel = "STATE", description = "Only those that are waiting, delivered or failed.")
    private @Nullable Shown state;

    @Mixin
    private final Output output = new Output();

    private enum Shown {
        WAITING,
        DELIVERED,
        FAILED
    }

    @Override
    protected Exit run(Session session) {
        View view = session.view();
        DeliveryList list = new DeliveryList();
        for (KubeObject webhook : webhooks(session)) {
            Outbox outbox = new Outbox(webhook, view);
            list.add(
                    webhook,
                    outbox.all().stream()
                            .filter(delivery -> state == null || state == shown(delivery.state()))
                            .toList());
            if (outbox.dropped() > 0) {
                terminal()
                        .say("warning: " + webhook + " dropped " + outbox.dropped() + " because more than "
                                + Outbox.LIMIT + " waited");
            }
        }
        if (list.isEmpty() && output.isTable()) {
            terminal().say("No deliveries found" + namespaces.where(session));
        } else {
            list.print(terminal(), output, namespaces.all(), view.now());
        }
        return Exit.SETTLED;
    }

    private static Shown shown(Progress.State state) {
        return switch (state) {
            case Waiting, Sending -> Shown.WAITING;
            case Delivered -> Shown.DELIVERED;
            case Failed -> Shown.FAILED;
        };
    }

    private List<KubeObject> webhooks(Session session) {
        if (name != null && namespaces.all()) {
            throw new BadInputException("a name needs its namespace; leave out -A");
        } else if (name != null) {
            return List.of(session.require(Kinds.WEBHOOK, name));
        }
        return session.api().listIfServed(Source.of(Kinds.WEBHOOK).in(namespaces.scope(session)));
    }
}
