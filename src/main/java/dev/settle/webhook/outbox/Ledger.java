package dev.settle.webhook.outbox;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is left of deliveries whose ConfigMaps are deleted: their number, and the latest ids, so that a transition
 * that is told again is not sent again. Counts and ids change in one write, so no crash counts a delivery twice.
 *
 * @param ids oldest first
 */
record Ledger(long delivered, long failed, long dropped, Set<String> ids) {
    static final Ledger EMPTY = new Ledger(0, 0, 0, Set.of());
    static final String PREFIX = "webhook-ledger-";

    /** Some 170 KB. */
    static final int REMEMBERED = 10_000;

    static Ledger of(KubeObject stored) {
        return stored.derive(
                Ledger.class,
                same -> new Ledger(
                        same.at("/data/delivered").asLong(),
                        same.at("/data/failed").asLong(),
                        same.at("/data/dropped").asLong(),
                        ordered(same.text("/data/ids").lines())));
    }

    private static Set<String> ordered(Stream<String> ids) {
        return Collections.unmodifiableSet(
                ids.collect(Collectors.<String, Set<String>>toCollection(LinkedHashSet::new)));
    }

    /** Those that are not finished count as dropped. */
    Ledger with(List<Delivery> leaving) {
        Stream<String> all = Stream.concat(ids.stream(), leaving.stream().map(Delivery::id));
        return new Ledger(
                delivered + Outbox.count(leaving, Progress.State.Delivered),
                failed + Outbox.count(leaving, Progress.State.Failed),
                dropped + Outbox.count(leaving, Progress.State.Waiting),
                ordered(all.skip(Math.max(0, ids.size() + leaving.size() - REMEMBERED))));
    }

    Object data() {
        return Json.object(
                "delivered", "" + delivered,
                "failed", "" + failed,
                "dropped", "" + dropped,
                "ids", String.join("\n", ids));
    }
}
