package dev.settle.cli.operation;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.View;
import java.util.List;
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

    /** @throws BadInputException if the operation is in no state for it */
    abstract Wish wish(KubeObject root, View view);

    Exit judge(Exit ofTheRun) {
        return ofTheRun;
    }

    @Override
    protected final Exit run(Session session) {
        Outage.sitOut(session, options);
        KubeObject root = subject.unfinished(session);
        Wish wish = wish(root, session.view());
        wish.show(session, root);
        if (options.isDryRun() || (wish.ask() && !isAgreed(session))) {
            terminal().say("Nothing was changed.");
            return options.isDryRun() ? Exit.SETTLED : Exit.UNFINISHED;
        }
        KubeObject asked = wish.store(session, root);
        if (noWait) {
            return Exit.SETTLED;
        }
        Run run = new Run(session, options, output);
        return judge(new Attendant(session, run, output).seeThrough(run.resume(List.of(asked))));
    }

    private boolean isAgreed(Session session) {
        return options.isConfirmed()
                || session.isSandbox()
                || terminal()
                        .confirm("Go ahead on " + session.api().connection().context() + "?")
                        .orElse(true);
    }
}
