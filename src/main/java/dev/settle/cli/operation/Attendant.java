package dev.settle.cli.operation;

import dev.settle.cli.Exit;
import dev.settle.cli.Result;
import dev.settle.cli.Run;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.Operations;
import dev.settle.operation.model.Controls;
import dev.settle.operation.plan.Preview;
import dev.settle.operation.task.TaskWords;
import java.util.List;
import java.util.Map;

/** Stays with a run to its end: asks for approvals where there is a terminal, and says where the backups are. */
record Attendant(Session session, Run run, Output output) {
    Exit seeThrough(Result first) {
        Result result = first;
        while (result.exit() == Exit.UNFINISHED
                && result.reports().size() == 1
                && result.reports().get(0).outcome().reason().equals(TaskWords.AWAITING)) {
            KubeObject root = result.objects().get(0);
            List<KubeObject> waiting = Operations.awaitingApproval(root, session.view()).stream()
                    .limit(1)
                    .toList();
            if (waiting.isEmpty()
                    || !session.terminal()
                            .confirm("Approve " + TaskWords.next(waiting.get(0)) + "?")
                            .orElse(false)) {
                break;
            }
            result = run.request(List.of(root), Map.of(Controls.APPROVE, Operations.stepIds(waiting)));
        }
        result.objects().forEach(this::explain);
        return result.print(session.terminal(), output);
    }

    private void explain(KubeObject root) {
        String backups = root.text("/status/backups");
        if (!backups.isEmpty() && !session.isSandbox()) {
            Preview.recovery(backups).forEach(session.terminal()::say);
        }
    }
}
