package dev.settle.webhook.outbox;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.outbox.Progress.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Webhook's deliveries. Any process may add to them; only the holder of its Lease sends and removes them. */
public final class Outbox {
    /** How many events may wait. Past this the oldest are dropped. */
    public static final int LIMIT = 5_000;
    /** So many wait only if nothing drops the oldest: the spec is faulty, or nobody has the rights to send. */
    public static final int UNTENDED = 2 * LIMIT;
    /** How many delivered events are kept for replay, at least. */
    public static final int DELIVERED_KEPT = 50;
    /** How many failed events are kept for replay, at least. */
    private static final int FAILED_KEPT = 1_000;

    private static final String LABEL = "settle.dev/webhook";
    private static final Source ALL = Source.of(Kind.CONFIG_MAP).labelled(Selector.parse(LABEL));

    /** Finished deliveries leave this many at a time, so that the ledger is seldom written. */
    private static final int BATCH = 50;

    private static final int MOST_AT_ONCE = 500;
    /** A backlog longer than this is read whole only once in a while, so that an event costs the same behind any. */
    private static final int SHORT = 100;

    private static final Duration BETWEEN_SCANS = Duration.ofSeconds(1);

    private final KubeObject webhook;
    private final Optional<KubeObject> storedLedger;
    private final Ledger ledger;
    private final List<Delivery> finished = new ArrayList<>();
    private final List<Delivery> forgotten = new ArrayList<>();
    private final Instant scanAgainAt;
    private List<Delivery> waiting = new ArrayList<>();
    private boolean resumed;

    /** What this process remembers beside one version of a Webhook. Losing it costs a scan. */
    private static final class Memo {
        volatile @Nullable Outbox scanned;
        Instant countAgainAt = Instant.MIN;
        int room;

        static Memo of(KubeObject webhook) {
            return webhook.derive(Memo.class, same -> new Memo());
        }
    }

    public Outbox(KubeObject webhook, View view) {
        List<KubeObject> stored = view.ownedBy(source(webhook), webhook);
        String ledgerName = ledgerRef(webhook).name();
        this.webhook = webhook;
        this.scanAgainAt = view.now().plus(BETWEEN_SCANS);
        this.storedLedger = stored.stream()
                .filter(object -> object.name().equals(ledgerName))
                .findFirst();
        this.ledger = storedLedger.map(Ledger::of).orElse(Ledger.EMPTY);
        stored.stream()
                .filter(object -> object.name().startsWith(Delivery.PREFIX) && !object.terminating())
                .map(Delivery::of)
                .sorted(Delivery.ORDER)
                .forEach(each -> (ledger.ids().contains(each.id()) ? forgotten : each.isFinished() ? finished : waiting)
                        .add(each));
    }

    /** For the passes that send. The first two that wait are as they are now; the rest may be a second old. */
    public static Outbox toSendFrom(KubeObject webhook, View view) {
        Memo memo = Memo.of(webhook);
        Outbox last = memo.scanned;
        if (last != null && last.resume(view) && !view.hasPassed(last.scanAgainAt)) {
            return last;
        }
        Outbox outbox = new Outbox(webhook, view);
        memo.scanned = outbox.waiting.size() > SHORT && outbox.tidying().isEmpty() ? outbox : null;
        return outbox;
    }

    /** Reads the front again. New events only join the back, so it is enough unless another process has been at work. */
    private boolean resume(View view) {
        resumed = true;
        for (int place = 0; place < 2; ) {
            Optional<Delivery> now = waiting.size() > SHORT ? waiting.get(place).again(view) : Optional.empty();
            if (now.isEmpty() || (now.get().isFinished() && place > 0)) {
                return false;
            } else if (now.get().isFinished()) {
                finished.add(now.get());
                waiting = waiting.subList(1, waiting.size());
            } else {
                waiting.set(place++, now.get());
            }
        }
        return view.get(source(webhook), ledgerRef(webhook).name())
                .map(KubeObject::resourceVersion)
                .equals(storedLedger.map(KubeObject::resourceVersion));
    }

    /** The outboxes of this object's namespace. */
    public static Source source(KubeObject object) {
        return ALL.in(object.namespace());
    }

    /** The same in every process, and for every time that the transition is told. */
    public static String id(KubeObject webhook, String transition, String type) {
        return Names.digest(webhook.uid(), transition, type);
    }

    /** Whether this delivery was ever recorded. It takes two look-ups, however full the outbox is. */
    public static boolean knows(KubeObject webhook, String id, View view) {
        // In this order, because a delivery enters the ledger before it is deleted.
        return view.get(source(webhook), Delivery.PREFIX + id).isPresent()
                || view.get(source(webhook), ledgerRef(webhook).name())
                        .filter(stored -> Ledger.of(stored).ids().contains(id))
                        .isPresent();
    }

    /** Whether it must take no more. Short of that, it is counted again only once a second or when it could be full. */
    public static boolean isUntended(KubeObject webhook, int adding, View view) {
        Memo memo = Memo.of(webhook);
        synchronized (memo) {
            if (memo.room <= 0 || view.now().isAfter(memo.countAgainAt)) {
                int stored = view.ownedBy(source(webhook), webhook).size();
                memo.room = UNTENDED - (stored < UNTENDED ? stored : new Outbox(webhook, view).waiting.size());
                memo.countAgainAt = view.now().plus(BETWEEN_SCANS);
            }
            boolean full = memo.room <= 0;
            memo.room -= adding;
            return full;
        }
    }

    public static Change adding(KubeObject webhook, String id, Event event) {
        Ref ref = Kind.CONFIG_MAP.ref(webhook.namespace(), Delivery.PREFIX + id);
        return creating(webhook, ref, Json.object(Delivery.EVENT, event.json().toString()));
    }

    private static Change creating(KubeObject webhook, Ref ref, Object data) {
        return Change.create(KubeObject.of(ref, "data", data)
                .withLabels(Map.of(LABEL, Names.labelValue(webhook.name())))
                .ownedBy(webhook));
    }

    private static Ref ledgerRef(KubeObject webhook) {
        return Kind.CONFIG_MAP.ref(webhook.namespace(), Ledger.PREFIX + Names.digest(webhook.uid()));
    }

    /** In the order in which they will be sent. */
    public List<Delivery> waiting() {
        return waiting;
    }

    /** Those that are still kept, in the order in which they ended. */
    public List<Delivery> finished() {
        return finished;
    }

    /** Those that are kept, then those that wait. */
    public List<Delivery> all() {
        return Stream.concat(finished.stream(), waiting.stream()).toList();
    }

    public long delivered() {
        return ledger.delivered() + count(finished, State.Delivered);
    }

    public long failed() {
        return ledger.failed() + count(finished, State.Failed);
    }

    public long dropped() {
        return ledger.dropped();
    }

    static long count(List<Delivery> deliveries, State state) {
        return deliveries.stream().filter(delivery -> delivery.state() == state).count();
    }

    /** Keeps it within its bounds: a pass enters what must go in the ledger, and the next deletes it. */
    public List<Change> tidying() {
        if (resumed) {
            // Only a scan shows what may go: a finished one may have been replayed since.
            return List.of();
        } else if (!forgotten.isEmpty()) {
            return forgotten.stream().map(Delivery::stored).map(Change::delete).toList();
        }
        Stream<Delivery> overflow = waiting.stream()
                .filter(each -> each.state() == State.Waiting)
                .limit(Math.max(0, waiting.size() - LIMIT));
        List<Delivery> leaving = Stream.of(
                        overflow, oldest(State.Delivered, DELIVERED_KEPT), oldest(State.Failed, FAILED_KEPT))
                .flatMap(some -> some)
                .limit(MOST_AT_ONCE)
                .toList();
        if (leaving.isEmpty()) {
            return List.of();
        }
        Object data = ledger.with(leaving).data();
        return List.of(storedLedger
                .<Change>map(stored -> Change.patch(stored, Json.object("data", data)))
                .orElseGet(() -> creating(webhook, ledgerRef(webhook), data)));
    }

    private Stream<Delivery> oldest(State state, int kept) {
        long surplus = count(finished, state) - kept;
        return finished.stream().filter(each -> each.state() == state).limit(surplus < BATCH ? 0 : surplus);
    }
}
