package dev.settle.cli.kubebench;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.Result;
import dev.settle.cli.Run;
import dev.settle.cli.RunOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.job.Lanes;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.runs.History;
import dev.settle.reconcile.Requests;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description = "Stop runs and their workloads. What they have measured is kept.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} disk"})
final class CancelCommand extends ClusterCommand {
    @Completes("KubebenchJob")
    @Parameters(paramLabel = "NAME", arity = "1..*", description = "A benchmark, a run's id, or one KubebenchJob.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        History all = History.read(session.api(), session.namespace(), Selector.ALL);
        Set<KubeObject> named = all.named(names).stream()
                .flatMap(history -> history.jobs().stream())
                .collect(Collectors.toSet());
        List<KubeObject> unfinished = Lanes.lastFirst(all.jobs()).stream()
                .filter(job -> named.contains(job) && !Kubebench.isOver(job))
                .toList();
        if (unfinished.isEmpty()) {
            terminal().say("Nothing is running.");
            return Exit.SETTLED;
        }
        Result result = new Run(session, options, output).request(unfinished, Map.of(Requests.CANCEL, "on request"));
        Exit exit = result.print(terminal(), output);
        // A run that was stopped has failed, which is what was asked for, unless its workloads are still there.
        boolean stopped = result.objects().stream()
                .allMatch(job -> Kubebench.isOver(job)
                        && job.status(KubebenchStatus.class).cleanedUp());
        return exit == Exit.FAILED && stopped ? Exit.SETTLED : exit;
    }
}
