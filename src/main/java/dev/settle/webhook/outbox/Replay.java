package dev.settle.webhook.outbox;

import dev.settle.cluster.Api;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Spelling;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Events that a person wants sent now.
 *
 * @param due in the order in which they will be sent: those that wait, then those that go again
 */
public record Replay(List<Delivery> due) {
    /** @throws BadInputException for an id that the outbox does not have */
    public static Replay of(Outbox outbox, List<String> ids, boolean everyFailed, boolean everyDelivered) {
        Set<String> kept = ids(outbox.all());
        ids.stream().filter(id -> !kept.contains(id)).findFirst().ifPresent(id -> {
            throw new BadInputException(
                    "no delivery with the id " + Spelling.quote(id) + " is kept; settle webhook deliveries lists them");
        });
        Stream<Delivery> again = outbox.finished().stream()
                .filter(each -> (each.state() == Progress.State.Failed ? everyFailed : everyDelivered)
                        || ids.contains(each.id()));
        return new Replay(Stream.concat(outbox.waiting().stream(), again).toList());
    }

    private static Set<String> ids(List<Delivery> deliveries) {
        return deliveries.stream().map(Delivery::id).collect(Collectors.toSet());
    }

    /** Puts the finished ones back in the outbox. One at a time, because the order of the writes is their order. */
    public void queue(Api api) {
        due.stream()
                .filter(Delivery::isFinished)
                .map(Delivery::replaying)
                .forEach(patch -> api.patch(patch.target().ref(), "", patch.body()));
    }

    /** These events as a later outbox has them. */
    public List<Delivery> keptIn(Outbox later) {
        Set<String> ids = ids(due);
        return later.all().stream().filter(each -> ids.contains(each.id())).toList();
    }

    public int waitingIn(Outbox later) {
        return (int) keptIn(later).stream().filter(each -> !each.isFinished()).count();
    }
}
