package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether the holder of a Lease is dead: none of its Leases in that namespace has moved for the Lease's time,
 * on our own clock, through reads that all succeeded. Reads are direct, since a silent watch proves nothing.
 */
final class Rivals {
    private static final int MISSED_LOOKS = 5;

    private final Api api;
    private final Duration interval;
    private final Set<Ref> contested = new HashSet<>();
    private final Map<String, Look> looks = new HashMap<>();

    private record Look(long at, Map<Ref, KubeObject> leases, Map<String, Pulse> pulses) {}

    private record Pulse(long newestVersion, long since) {}

    Rivals(Api api, Duration interval) {
        this.api = api;
        this.interval = interval;
    }

    synchronized boolean isContested(Ref lease) {
        return contested.contains(lease);
    }

    /** A write showed that this Lease is not as we thought. */
    synchronized void contest(Ref lease) {
        contested.add(lease);
        Look last = looks.get(lease.namespace());
        if (last != null) {
            last.leases().remove(lease);
        }
    }

    synchronized void settle(Ref lease) {
        contested.remove(lease);
    }

    /** One list serves all who wait in a namespace. */
    synchronized Optional<KubeObject> look(Ref lease) {
        Look last = looks.remove(lease.namespace());
        if (last == null
                || !last.leases().containsKey(lease)
                || System.nanoTime() - last.at() >= interval.toNanos() / 2) {
            boolean unbroken = last != null && System.nanoTime() - last.at() < interval.toNanos() * MISSED_LOOKS;
            last = list(lease.namespace(), last != null && unbroken ? last.pulses() : Map.of());
        }
        looks.put(lease.namespace(), last);
        KubeObject found = last.leases().get(lease);
        if (found == null
                && api.get(lease)
                        .filter(other -> other.label(KubeObject.MANAGED_BY).isEmpty())
                        .isPresent()) {
            throw new ApiException(422, lease + " in namespace " + lease.namespace() + " is not settle's; delete it");
        }
        return Optional.ofNullable(found);
    }

    private Look list(String namespace, Map<String, Pulse> before) {
        Map<Ref, KubeObject> leases = new HashMap<>();
        Map<String, Long> newest = new HashMap<>();
        api.list(Source.of(Kind.LEASE).in(namespace).managed(), lease -> {
            leases.put(lease.ref(), lease);
            newest.merge(Leases.holderOf(lease), Long.parseLong(lease.resourceVersion()), Math::max);
        });
        long now = System.nanoTime();
        Map<String, Pulse> pulses = new HashMap<>();
        newest.forEach((holder, version) -> {
            Pulse known = before.get(holder);
            pulses.put(holder, known != null && version <= known.newestVersion() ? known : new Pulse(version, now));
        });
        return new Look(now, leases, pulses);
    }

    synchronized boolean isDead(KubeObject lease) {
        String holder = Leases.holderOf(lease);
        Look last = looks.get(lease.namespace());
        Pulse pulse = last == null ? null : last.pulses().get(holder);
        long time = Duration.ofSeconds(lease.at("/spec/leaseDurationSeconds").asLong())
                .toNanos();
        return holder.isEmpty() || (last != null && pulse != null && last.at() - pulse.since() >= time);
    }
}
