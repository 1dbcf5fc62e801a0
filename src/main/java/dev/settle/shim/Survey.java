package dev.settle.shim;

import dev.settle.shim.Placement.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every node that has to do with a Shim, by standing and in order of name. */
final class Survey {
    final List<ShimNode> controlPlane = new ArrayList<>();
    private final List<Placement> all = new ArrayList<>();
    private final Map<Standing, List<Placement>> byStanding = new EnumMap<>(Standing.class);
    private final Shim shim;
    private int ready;
    private int selected;

    Survey(Shim shim, List<ShimNode> nodes) {
        this.shim = shim;
        for (ShimNode node : nodes) {
            Placement.of(shim, node).ifPresent(this::add);
            selected += shim.selector().matches(node.object()) ? 1 : 0;
            if (node.controlPlane()) {
                controlPlane.add(node);
            }
        }
    }

    private void add(Placement placement) {
        all.add(placement);
        byStanding
                .computeIfAbsent(placement.standing(), standing -> new ArrayList<>())
                .add(placement);
        ready += (placement.wanted() || shim.object().terminating())
                        && placement.label().equals(NodeMarks.PROVISIONED)
                ? 1
                : 0;
    }

    List<Placement> all() {
        return all;
    }

    List<Placement> that(Standing standing) {
        return byStanding.getOrDefault(standing, List.of());
    }

    /** Nodes that match the selector, even while the Shim is being deleted. */
    int selected() {
        return selected;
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
                selected,
                ready,
                upToDate(),
                that(Standing.FAILED).size() + that(Standing.UNSUPPORTED).size(),
                shim.drivenSince().orElse(now),
                halt().orElse(null));
    }
}
