package dev.settle.reconcile.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.engine.Leases.Claim;
import dev.settle.testing.TestCluster;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LeasesIT {
    private static final Duration LONG = Duration.ofMinutes(10);

    private final TestCluster cluster = TestCluster.fresh();
    private final Ref lease = Kind.LEASE.ref(cluster.namespace(), "work");

    @Test
    void oneHoldsItUntilItIsReleased() {
        try (Leases first = leases("first", LONG);
                Leases second = leases("second", LONG)) {
            assertThat(claim(first, lease)).isEqualTo(new Claim.Ours(true));
            assertThat(claim(second, lease)).isEqualTo(new Claim.Theirs("first"));
            first.release(lease, () -> true);
            assertThat(first.holds(lease)).isTrue();
        }
        assertThat(cluster.api().get(lease)).isEmpty();
    }

    @Test
    void timestampsCountForNothing() {
        plant(lease, 600, "2001-01-01T00:00:00.000000Z");
        Ref dead = Kind.LEASE.ref(cluster.newNamespace(), "work");
        plant(dead, 1, "2999-01-01T00:00:00.000000Z");

        try (Leases rival = leases("rival", Duration.ofSeconds(15))) {
            TestCluster.eventually().until(() -> claim(rival, dead) instanceof Claim.Ours);
            assertThat(claim(rival, lease)).isEqualTo(new Claim.Theirs("planted"));
        }
    }

    @Test
    void oneRenewalVouchesForAllOfAHoldersLeasesInANamespace() {
        Ref other = Kind.LEASE.ref(cluster.namespace(), "other");
        try (Leases holder = leases("holder", Duration.ofSeconds(5))) {
            claim(holder, lease);
            claim(holder, other);
            String renewed = cluster.get(lease).resourceVersion();
            String untouched = cluster.get(other).resourceVersion();

            cluster.awaitObject(lease, now -> !now.resourceVersion().equals(renewed));

            assertThat(cluster.get(other).resourceVersion()).isEqualTo(untouched);
        }
    }

    @Test
    void aHolderThatIsDisplacedStopsAndLeavesTheLeaseAlone() {
        try (Leases holder = leases("holder", Duration.ofSeconds(2))) {
            claim(holder, lease);
            cluster.api().patch(lease, "", Json.object("spec", Json.object("holderIdentity", "usurper")));
            TestCluster.eventually().until(() -> !holder.holds(lease));
        }
        assertThat(Leases.holderOf(cluster.get(lease))).isEqualTo("usurper");
    }

    private void plant(Ref ref, int seconds, String renewTime) {
        cluster.api()
                .create(KubeObject.of(
                                ref,
                                "spec",
                                Json.object(
                                        "holderIdentity", "planted",
                                        "leaseDurationSeconds", seconds,
                                        "renewTime", renewTime))
                        .managed());
    }

    private Leases leases(String identity, Duration time) {
        return new Leases(cluster.api(), identity, time);
    }

    private static Claim claim(Leases leases, Ref ref) {
        return leases.claim(ref, Optional.empty());
    }
}
