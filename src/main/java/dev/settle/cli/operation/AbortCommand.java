package dev.settle.cli.operation;

import dev.settle.cli.Exit;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.View;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "abort",
        description = "End an operation for good, after the commands that run on nodes. Nothing is rolled back.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade"})
final class AbortCommand extends RequestCommand {
    @Override
    Wish wish(KubeObject root, View view) {
        String what = "abort after the current command, and uncordon the nodes that it cordoned if they are healthy";
        return Wish.of(List.of(what), Requests.CANCEL, "aborted on request", true);
    }

    /** An aborted operation has failed, and that is what was asked for. */
    @Override
    Exit judge(Exit ofTheRun) {
        return ofTheRun == Exit.FAILED ? Exit.SETTLED : ofTheRun;
    }
}
