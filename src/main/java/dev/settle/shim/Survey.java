package dev.settle.shim;

import dev.settle.cluster.KubeObject;
import dev.settle.job.NodeLock;
import dev.settle.reconcile.Grouping;
import dev.settle.reconcile.Groups;
import dev.settle.reconcile.View;
import dev.settle.shim.Placement.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The nodes, by where they stand with a Shim and in order of name. Asking costs the same however many there are. */
final class Survey {
    private final Shim shim;
    private final Groups<Enum<?>, Placement> groups;

    private enum Trait {
        INVOLVED,
        SELECTED,
        PROVISIONED,
        CONTROL_PLANE,
        ADOPTED,
        LOSES_RUNTIME,
        /** It may need a write although it is not in line. */
        IN_HAND
    }

    /** Nodes that failed before come first, and the control plane last. */
    private enum Place {
        INSTALL_AGAIN,
        REMOVE_AGAIN,
        INSTALL_WORKER,
        REMOVE_WORKER,
        INSTALL_CONTROL_PLANE,
        REMOVE_CONTROL_PLANE
    }

    private record Sorting(KubeObject version) implements Grouping<Enum<?>, Placement> {
        @Override
        public Placement read(KubeObject node) {
            return Placement.of(Shim.of(version), ShimNode.of(node));
        }

        @Override
        public Collection<Enum<?>> groupsOf(Placement placement) {
            Shim shim = Shim.of(version);
            ShimNode node = placement.node();
            List<Enum<?>> groups = new ArrayList<>();
            if (shim.selector().matches(node.object())) {
                groups.add(Trait.SELECTED);
            }
            if (node.controlPlane()) {
                groups.add(Trait.CONTROL_PLANE);
            }
            if (placement.is(Standing.UNRELATED)) {
                return groups;
            }
            groups.add(Trait.INVOLVED);
            groups.add(placement.standing());
            if ((placement.wanted() || shim.object().terminating())
                    && placement.label().equals(NodeMarks.PROVISIONED)) {
                groups.add(Trait.PROVISIONED);
            }
            if (placement.isAdopted(shim)) {
                groups.add(Trait.ADOPTED);
            }
            if (placement.losesRuntime(shim)) {
                groups.add(Trait.LOSES_RUNTIME);
            }
            if (placement.is(Standing.BUSY)
                    || NodeLock.isHeld(node.object(), shim.object())
                    || placement.needsOnlyMarks(shim)) {
                groups.add(Trait.IN_HAND);
            }
            if (placement.is(Standing.TO_INSTALL) || placement.is(Standing.TO_REMOVE)) {
                groups.add(placeOf(shim, placement));
            }
            return groups;
        }

        private static Place placeOf(Shim shim, Placement placement) {
            boolean install = placement.wanted();
            if (placement
                    .node()
                    .recordOf(shim)
                    .filter(last -> !last.failure().isEmpty())
                    .isPresent()) {
                return install ? Place.INSTALL_AGAIN : Place.REMOVE_AGAIN;
            } else if (placement.node().controlPlane()) {
                return install ? Place.INSTALL_CONTROL_PLANE : Place.REMOVE_CONTROL_PLANE;
            }
            return install ? Place.INSTALL_WORKER : Place.REMOVE_WORKER;
        }
    }

    Survey(Shim shim, View view) {
        this.shim = shim;
        this.groups = view.grouped(ShimNode.NODES, new Sorting(shim.object()));
    }

    /** Every node that has to do with the Shim. */
    List<Placement> all() {
        return groups.of(Trait.INVOLVED);
    }

    List<Placement> that(Standing standing) {
        return groups.of(standing);
    }

    /** Nodes that match the selector, even while the Shim is being deleted. */
    List<Placement> selected() {
        return groups.of(Trait.SELECTED);
    }

    /** Whether or not they have to do with the Shim. */
    List<Placement> controlPlane() {
        return groups.of(Trait.CONTROL_PLANE);
    }

    /** Nodes that are busy, that the Shim still has locked, or that need only marks. */
    List<Placement> inHand() {
        return groups.of(Trait.IN_HAND);
    }

    List<Placement> losingRuntime() {
        return groups.of(Trait.LOSES_RUNTIME);
    }

    int adopted() {
        return groups.of(Trait.ADOPTED).size();
    }

    /** The nodes that need a Job, in the order in which they get one. */
    List<Placement> line() {
        // A selector that matches nothing is more likely a mistake than a wish to empty every node.
        if (!shim.object().terminating() && selected().isEmpty()) {
            return List.of();
        }
        List<Placement> line = new ArrayList<>();
        for (Place place : Place.values()) {
            line.addAll(groups.of(place));
        }
        return line;
    }

    int upToDate() {
        return that(Standing.CURRENT).size() + that(Standing.TO_ADOPT).size();
    }

    /** A node that broke may be deleted for repair, and the rollout must not then go on to break the next. */
    Optional<ShimStatus.Halt> halt() {
        if (!shim.isRolling()) {
            return Optional.empty();
        }
        return Optional.ofNullable(shim.object().status(ShimStatus.class).halt())
                .filter(stored -> stored.attempt().equals(shim.attemptKey()))
                .or(() -> that(Standing.FAILED).stream()
                        .findFirst()
                        .map(first -> new ShimStatus.Halt(first.node().name(), shim.attemptKey())));
    }

    ShimStatus status(Instant now) {
        return new ShimStatus(
                selected().size(),
                groups.of(Trait.PROVISIONED).size(),
                upToDate(),
                that(Standing.FAILED).size() + that(Standing.UNSUPPORTED).size(),
                shim.drivenSince().orElse(now),
                halt().orElse(null));
    }
}
