package dev.settle.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Transition;
import dev.settle.testing.TableView;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.outbox.Outbox;
import java.util.List;

/** A table view that takes in the changes of one decision, so that the next can be asked for. */
final class Table {
    final TableView view = new TableView().answering(new Courier.Arrival(), TableView.START);
    private int version;

    void record(Transition... transitions) {
        record(List.of(transitions));
    }

    void record(List<Transition> transitions) {
        make(new Recorder().record(transitions, view));
    }

    List<String> waiting(KubeObject webhook) {
        return new Outbox(webhook, view)
                .waiting().stream().map(Delivery::describe).toList();
    }

    void make(List<Change> changes) {
        for (Change change : changes) {
            if (change instanceof Change.InOrder sequence) {
                make(sequence.changes());
            } else if (change instanceof Change.Create create) {
                store(create.object().withMetadata("creationTimestamp", view.now()));
            } else if (change instanceof Change.Patch patch) {
                ObjectNode data = patch.target().at("/data").deepCopy();
                data.setAll((ObjectNode) patch.body().path("data"));
                store(patch.target().with("data", data.removeNulls()));
            } else if (change instanceof Change.Delete delete) {
                view.without(delete.target().ref());
            }
        }
    }

    private void store(KubeObject object) {
        view.with(object.withMetadata("resourceVersion", String.valueOf(++version)));
    }
}
