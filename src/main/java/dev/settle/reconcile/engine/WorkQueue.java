package dev.settle.reconcile.engine;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keys that are due. A key waits once however often it is added, the earliest time wins, and nobody gets a key that is
 * being worked on: one that is added meanwhile comes again afterwards.
 */
public final class WorkQueue<K> {
    /** However busy the others keep the workers, one turn in this many is a newcomer's. */
    static final int NEWCOMERS_SHARE = 32;

    private final LongSupplier nanos;
    private final Map<K, Entry<K>> wanted = new HashMap<>();
    private final TreeSet<Entry<K>> line =
            new TreeSet<>(Comparator.<Entry<K>>comparingLong(Entry::due).thenComparingLong(Entry::order));
    private final Set<K> active = new HashSet<>();
    private final Map<K, Long> restsUntil = new HashMap<>();
    private final Set<K> newcomers = new LinkedHashSet<>();
    private long added;
    private long turns;
    private boolean closed;

    private record Entry<K>(K key, long due, long order) {}

    public WorkQueue(LongSupplier nanos) {
        this.nanos = nanos;
    }

    public synchronized void add(K key, Duration delay) {
        long due = nanos.getAsLong() + delay.toNanos();
        due = Math.max(due, restsUntil.getOrDefault(key, due));
        Entry<K> old = wanted.get(key);
        if (old != null && old.due() <= due) {
            return;
        } else if (old != null) {
            line.remove(old);
        }
        Entry<K> entry = new Entry<>(key, due, added++);
        wanted.put(key, entry);
        if (!active.contains(key)) {
            line.add(entry);
            notify();
        }
    }

    /** Work that has not begun yields to work that has, so that a burst of it does not hold up every next step. */
    synchronized void addNewcomer(K key) {
        if (active.contains(key) || wanted.containsKey(key)) {
            add(key, Duration.ZERO);
        } else if (newcomers.add(key)) {
            notify();
        }
    }

    /** A key that is due now, if there is one. */
    synchronized Optional<K> poll() {
        boolean due = !line.isEmpty() && line.first().due() <= nanos.getAsLong();
        if (closed || (!due && newcomers.isEmpty())) {
            return Optional.empty();
        }
        K next = due && (newcomers.isEmpty() || ++turns % NEWCOMERS_SHARE != 0)
                ? line.first().key()
                : newcomers.iterator().next();
        Optional.ofNullable(wanted.remove(next)).ifPresent(line::remove);
        newcomers.remove(next);
        restsUntil.remove(next);
        active.add(next);
        if (!line.isEmpty() || !newcomers.isEmpty()) {
            // Another worker takes over the wait for the next key.
            notify();
        }
        return Optional.of(next);
    }

    /** Waits for a key. Empty once the queue is closed. */
    public synchronized Optional<K> take() throws InterruptedException {
        Optional<K> key = poll();
        while (key.isEmpty() && !closed) {
            TimeUnit.NANOSECONDS.timedWait(
                    this, line.isEmpty() ? Long.MAX_VALUE : line.first().due() - nanos.getAsLong());
            key = poll();
        }
        return key;
    }

    /** @param rest the key is not given out again before this has passed, so that a burst of events is one pass */
    public synchronized void done(K key, Duration rest) {
        active.remove(key);
        long now = nanos.getAsLong();
        if (!rest.isZero()) {
            restsUntil.put(key, now + rest.toNanos());
        }
        Entry<K> again = wanted.remove(key);
        if (again != null) {
            add(key, Duration.ofNanos(Math.max(0, again.due() - now)));
        }
    }

    /** How many keys are due and not being worked on. */
    synchronized int depth() {
        long now = nanos.getAsLong();
        return newcomers.size()
                + (int) line.stream().takeWhile(entry -> entry.due() <= now).count();
    }

    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
