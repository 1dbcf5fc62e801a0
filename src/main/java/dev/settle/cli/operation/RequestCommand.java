package dev.settle.cli.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Output;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.OperationFeature;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that asks something of an operation, and then drives it on. */
abstract class RequestCommand extends ClusterCommand {
    @Mixin
    private final Subject subject = new Subject();

    @Option(
            names = "--no-wait",
            order = 690,
            description = "Only record the request, for whoever drives the operation.")
    private boolean noWait;

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    /**
     * @param what will happen, a line for each thing
     * @param patch a merge patch of the root
     * @param ask whether a terminal is asked first
     */
    record Wish(List<String> what, ObjectNode patch, boolean ask) {
        static Wish of(List<String> what, String annotation, Object value, boolean ask) {
            return new Wish(what, Json.object("metadata", Map.of("annotations", Map.of(annotation, value))), ask);
        }
    }

    /** @throws BadInputException if the operation is in no state for it */
    abstract Wish wish(KubeObject root, View view);

    boolean drives() {
        return !noWait;
    }

    Exit judge(Exit ofTheRun) {
        return ofTheRun;
    }

    @Override
    protected final Exit run(Session session) {
        Outage.sitOut(session, options);
        KubeObject root = subject.unfinished(session);
        Crds.ensure(
                session.api(),
                new OperationFeature()
                        .reconcilers().stream().map(Reconciler::definition).toList(),
                true);
        Wish wish = wish(root, session.view());
        String context = session.api().connection().context();
        terminal().say("Context: " + context);
        wish.what().forEach(line -> terminal().say(root + ": " + line));
        boolean agreed = !options.isDryRun()
                && (!wish.ask()
                        || options.isConfirmed()
                        || session.isSandbox()
                        || terminal().confirm("Go ahead on " + context + "?").orElse(true));
        if (!agreed) {
            terminal().say("Nothing was changed.");
            return options.isDryRun() ? Exit.SETTLED : Exit.UNFINISHED;
        }
        wish.patch().withObjectProperty("metadata").put("uid", root.uid());
        KubeObject asked = session.api().patch(root.ref(), "", wish.patch());
        if (!drives()) {
            return Exit.SETTLED;
        }
        Run run = new Run(session, options, output);
        return judge(new Attendant(session, run, output).seeThrough(run.resume(List.of(asked))));
    }
}
