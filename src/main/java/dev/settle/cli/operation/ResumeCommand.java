package dev.settle.cli.operation;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Controls;
import dev.settle.reconcile.View;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "resume",
        description = "Carry on with an operation that was paused or interrupted.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} my-upgrade"})
final class ResumeCommand extends RequestCommand {
    @Override
    Wish wish(KubeObject root, View view) {
        boolean inSpec = root.at("/spec/paused").asBoolean();
        Wish wish = Wish.of(
                List.of(inSpec ? "remove spec.paused, and carry on" : "carry on"), Controls.PAUSED, Json.REMOVE, true);
        if (inSpec) {
            wish.patch().set("spec", Json.object("paused", Json.REMOVE));
        }
        return wish;
    }
}
