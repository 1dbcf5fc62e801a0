package dev.settle.queue;

import dev.settle.queue.model.QueueRow;
import dev.settle.queue.observe.Queues;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Delta;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Stored;
import dev.settle.queue.store.Table;
import dev.settle.text.Prose;
import java.util.HashMap;
import java.util.Map;

/** Keeps each queue's quota and usage. The row of a deleted queue stays, as unavailable. */
final class QueueSync extends StoredSync {
    QueueSync(Ledger ledger) {
        super(ledger, Book.QUEUES, "");
    }

    @Override
    Extras compare(Survey survey, Stored stored, Delta delta) {
        Map<String, QueueRow> unseen = new HashMap<>(stored.rows(Table.QUEUES));
        for (QueueRow queue : Queues.rows(survey)) {
            unseen.remove(queue.uid());
            delta.put(Table.QUEUES, queue);
        }
        unseen.values().stream()
                .filter(queue -> survey.confirmsLoss(Queues.kindOf(queue.quotaType()), queue.namespace()))
                .forEach(queue -> delta.put(Table.QUEUES, queue.deleted(now(survey.view()))));
        return Extras.NONE;
    }

    @Override
    String summary(Stored stored) {
        return Prose.count(stored.rows(Table.QUEUES).size(), "queue");
    }
}
