package dev.settle.reconcile.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The Leases that this process holds. It renews one in each namespace, and that vouches for the others there, so
 * holding five hundred costs no more than holding one. No clocks are compared: see {@link Rivals}.
 */
public final class Leases implements AutoCloseable {
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    private final Api api;
    private final String identity;
    private final Duration leaseTime;
    private final Rivals rivals;
    private final Map<String, Namespace> namespaces = new ConcurrentHashMap<>();
    private final List<Object> locks = Stream.generate(Object::new).limit(64).toList();
    private final ScheduledExecutorService heart = Threads.timer("leases");

    public sealed interface Claim {
        /** @param fresh it was just taken or confirmed, so someone else may have written until now */
        record Ours(boolean fresh) implements Claim {}

        record Theirs(String holder) implements Claim {}
    }

    /** @param identity who we are, for people; it must differ from every other process's */
    public Leases(Api api, String identity, Duration leaseTime) {
        this.api = api;
        this.identity = identity;
        this.leaseTime = leaseTime;
        this.rivals = new Rivals(api, claimInterval());
        long beat = leaseTime.dividedBy(5).toMillis();
        var unused = heart.scheduleWithFixedDelay(this::beat, beat, beat, TimeUnit.MILLISECONDS);
    }

    /** A name for this process that says who runs it, and that no other process has. */
    public static String identity(String role, Map<String, String> environment) {
        String where = environment.getOrDefault("HOSTNAME", System.getProperty("user.name"));
        return role + "@" + where + "_"
                + Long.toHexString(ThreadLocalRandom.current().nextLong() >>> 16);
    }

    /** How often to claim a Lease that someone else holds. Their death is noticed only while we keep asking. */
    public Duration claimInterval() {
        return leaseTime.dividedBy(15);
    }

    /** Whether a write may be made under this Lease now. False while the API server is away. */
    public boolean holds(Ref lease) {
        return in(lease).holds(lease);
    }

    /**
     * Takes a Lease if it is free or its holder is dead.
     *
     * @param owner the object that it is for, so that a Lease left by a crash goes when that does
     */
    public Claim claim(Ref lease, Optional<KubeObject> owner) {
        synchronized (lockOf(lease)) {
            if (holds(lease)) {
                return new Claim.Ours(false);
            }
            long sent = System.nanoTime();
            // A rival's Lease is only read: a standby must not write.
            Optional<KubeObject> found = rivals.isContested(lease) ? rivals.look(lease) : Optional.empty();
            try {
                if (found.isPresent() && !holderOf(found.get()).equals(identity) && !rivals.isDead(found.get())) {
                    return new Claim.Theirs(holderOf(found.get()));
                }
                in(lease).took(found.isPresent() ? takeOver(found.get()) : create(lease, owner), sent);
                rivals.settle(lease);
                return new Claim.Ours(true);
            } catch (ApiException e) {
                if (!e.isConflict() && !(e.isNotFound() && found.isPresent())) {
                    throw e;
                }
                rivals.contest(lease);
                return claim(lease, owner);
            }
        }
    }

    /** Gives a Lease up, unless it turns out to be needed. A failure is harmless: the Lease then runs out. */
    public void release(Ref lease, BooleanSupplier needed) {
        synchronized (lockOf(lease)) {
            if (!needed.getAsBoolean()) {
                in(lease).drop(lease).ifPresent(this::delete);
            }
        }
    }

    private void delete(KubeObject lease) {
        try {
            try {
                api.delete(lease, true);
            } catch (ApiException e) {
                // A renewal may have moved it on.
                api.get(lease.ref())
                        .filter(now -> holderOf(now).equals(identity))
                        .ifPresent(now -> api.delete(now, true));
            }
        } catch (ApiException e) {
            rivals.contest(lease.ref());
        }
    }

    private KubeObject create(Ref ref, Optional<KubeObject> owner) {
        KubeObject lease = KubeObject.of(ref, "spec", spec()).managed();
        if (owner.isPresent() && !owner.get().terminating()) {
            lease = lease.ownedBy(owner.get());
            ((ObjectNode) lease.at("/metadata/ownerReferences/0")).remove("blockOwnerDeletion");
        }
        return api.create(lease);
    }

    private KubeObject takeOver(KubeObject lease) {
        ObjectNode unchanged = Json.object("resourceVersion", lease.resourceVersion());
        return api.patch(lease.ref(), "", Json.object("metadata", unchanged, "spec", spec()));
    }

    private ObjectNode spec() {
        String now = MICROS.format(api.now());
        return Json.object(
                "holderIdentity", identity,
                "leaseDurationSeconds", (int) leaseTime.toSeconds(),
                "acquireTime", now,
                "renewTime", now);
    }

    private void beat() {
        namespaces.values().forEach(this::beat);
    }

    private void beat(Namespace namespace) {
        for (Optional<Ref> oldest = namespace.oldest(); oldest.isPresent(); oldest = namespace.oldest()) {
            Ref lease = oldest.get();
            long sent = System.nanoTime();
            try {
                KubeObject renewed = api.patch(
                        lease,
                        "",
                        Json.array(List.of(
                                Json.object("op", "test", "path", "/spec/holderIdentity", "value", identity),
                                Json.object(
                                        "op", "replace",
                                        "path", "/spec/renewTime",
                                        "value", MICROS.format(api.now())))));
                namespace.renewed(renewed, sent);
                return;
            } catch (ApiException e) {
                if (!e.isNotFound() && e.code() != 422) {
                    return;
                }
                namespace.drop(lease);
            }
        }
    }

    static String holderOf(KubeObject lease) {
        return lease.text("/spec/holderIdentity");
    }

    private Namespace in(Ref lease) {
        // Writes stop well before a rival may take over.
        return namespaces.computeIfAbsent(
                lease.namespace(),
                name -> new Namespace(leaseTime.multipliedBy(2).dividedBy(3)));
    }

    private Object lockOf(Ref lease) {
        return locks.get(Math.floorMod(lease.hashCode(), locks.size()));
    }

    /** Every Lease that we have taken and not given up. */
    List<Ref> taken() {
        return namespaces.values().stream()
                .flatMap(namespace -> namespace.all().stream())
                .toList();
    }

    /** Releases every Lease. */
    @Override
    public void close() {
        heart.shutdownNow();
        taken().forEach(lease -> release(lease, () -> false));
    }

    /** Our Leases in one namespace, oldest first. */
    private static final class Namespace {
        private final Duration validity;
        private final Map<Ref, Held> held = new LinkedHashMap<>();
        private long validUntil = System.nanoTime();
        /** Counts the lapses. A Lease from before the last one may have been taken, and must be claimed again. */
        private int era;

        private record Held(KubeObject lease, int era) {}

        Namespace(Duration validity) {
            this.validity = validity;
        }

        synchronized boolean holds(Ref lease) {
            Held found = held.get(lease);
            return found != null && found.era() == era && !lapsed();
        }

        synchronized void took(KubeObject lease, long sent) {
            if (held.isEmpty() || lapsed()) {
                extend(sent);
            }
            held.put(lease.ref(), new Held(lease, era));
        }

        synchronized void renewed(KubeObject lease, long sent) {
            extend(sent);
            held.computeIfPresent(lease.ref(), (ref, old) -> new Held(lease, era));
        }

        private void extend(long sent) {
            era += lapsed() ? 1 : 0;
            validUntil = sent + validity.toNanos();
        }

        private boolean lapsed() {
            return System.nanoTime() - validUntil >= 0;
        }

        synchronized Optional<KubeObject> drop(Ref lease) {
            return Optional.ofNullable(held.remove(lease)).map(Held::lease);
        }

        synchronized Optional<Ref> oldest() {
            return held.keySet().stream().findFirst();
        }

        synchronized List<Ref> all() {
            return List.copyOf(held.keySet());
        }
    }
}
