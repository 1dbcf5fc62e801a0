package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.queue.model.Quantities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A ClusterQueue or a cohort, in the tree within which Kueue lends unused quota. */
final class QuotaNode {
    private static final Limits NO_QUOTA = new Limits(0, OptionalLong.empty(), OptionalLong.empty());

    private final Map<Slot, Limits> limits = new LinkedHashMap<>();
    private final Map<Slot, Long> used = new HashMap<>();
    private final Map<Slot, Totals> totals = new HashMap<>();
    private final List<QuotaNode> children = new ArrayList<>();
    private @Nullable QuotaNode parent;

    /** Quota is per resource and flavor. */
    record Slot(String flavor, String resource) {}

    private record Limits(long nominal, OptionalLong borrowing, OptionalLong lending) {}

    /**
     * Of a node and what its children put in common.
     *
     * @param kept the part of the quota that it never lends
     */
    private record Totals(long quota, long kept, long used) {}

    void define(JsonNode resourceGroups) {
        for (JsonNode group : resourceGroups) {
            for (JsonNode flavor : group.path("flavors")) {
                for (JsonNode quota : flavor.path("resources")) {
                    limits.put(
                            new Slot(
                                    flavor.path("name").asText(),
                                    quota.path("name").asText()),
                            new Limits(
                                    amount(quota, "nominalQuota").orElse(0),
                                    amount(quota, "borrowingLimit"),
                                    amount(quota, "lendingLimit")));
                }
            }
        }
    }

    static OptionalLong amount(JsonNode quota, String field) {
        return quota.hasNonNull(field)
                ? OptionalLong.of(Quantities.parse(
                        quota.path("name").asText(), quota.path(field).asText()))
                : OptionalLong.empty();
    }

    /** A link that would close a loop is left out. */
    void join(QuotaNode cohort) {
        for (QuotaNode above = cohort; above != null; above = above.parent) {
            if (above == this) {
                return;
            }
        }
        parent = cohort;
        cohort.children.add(this);
    }

    /** All usage must be added before the first question is asked. */
    void use(Slot slot, long amount) {
        used.merge(slot, amount, Quantities::add);
    }

    /** In the order in which Kueue tries the flavors. */
    List<Slot> slots() {
        return List.copyOf(limits.keySet());
    }

    long nominal(Slot slot) {
        return limits.getOrDefault(slot, NO_QUOTA).nominal();
    }

    long used(Slot slot) {
        return used.getOrDefault(slot, 0L);
    }

    /** What it could be given now, without preempting anyone. */
    long free(Slot slot) {
        return room(slot, true);
    }

    /** What it could be given if nothing else ran. */
    long max(Slot slot) {
        return room(slot, false);
    }

    private long room(Slot slot, boolean asUsed) {
        Totals own = totals(slot);
        long inUse = asUsed ? own.used() : 0;
        if (parent == null) {
            return Math.max(0, own.quota() - inUse);
        }
        long fromCohort = parent.room(slot, asUsed);
        OptionalLong borrowing = limits.getOrDefault(slot, NO_QUOTA).borrowing();
        if (borrowing.isPresent()) {
            long allowed = Quantities.add(own.quota() - own.kept(), borrowing.getAsLong());
            fromCohort = Math.min(fromCohort, Math.max(0, allowed - Math.max(0, inUse - own.kept())));
        }
        return Quantities.add(Math.max(0, own.kept() - inUse), fromCohort);
    }

    private Totals totals(Slot slot) {
        Totals known = totals.get(slot);
        if (known == null) {
            long quota = nominal(slot);
            long inUse = used(slot);
            for (QuotaNode child : children) {
                Totals part = child.totals(slot);
                quota = Quantities.add(quota, part.quota() - part.kept());
                inUse = Quantities.add(inUse, Math.max(0, part.used() - part.kept()));
            }
            known = new Totals(
                    quota,
                    Math.max(
                            0,
                            quota
                                    - limits.getOrDefault(slot, NO_QUOTA)
                                            .lending()
                                            .orElse(quota)),
                    inUse);
            totals.put(slot, known);
        }
        return known;
    }
}
