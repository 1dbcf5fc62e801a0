package dev.settle.queue.observe;

import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What is counted against one queue, as it is added up. */
final class Usage {
    private static final int MOST_NOTES = 20;

    Resources used = Resources.NONE;
    Resources reserved = Resources.NONE;
    Resources waiting = Resources.NONE;
    long activeJobs;
    long waitingJobs;
    final List<String> notes = new ArrayList<>();

    void count(boolean active, boolean waits, Resources demand) {
        activeJobs += active ? 1 : 0;
        waitingJobs += waits ? 1 : 0;
        waiting = waiting.plus(demand);
    }

    /** A parent's usage includes its children's. */
    void include(Usage child) {
        used = used.plus(child.used);
        reserved = reserved.plus(child.reserved);
        waiting = waiting.plus(child.waiting);
        activeJobs += child.activeJobs;
        waitingJobs += child.waitingJobs;
    }

    void note(String note) {
        if (notes.size() < MOST_NOTES) {
            notes.add(note);
        }
    }

    /** A queue's own status can be stale, so it is compared and never believed. */
    Optional<String> disagreement(Resources reported, String witness) {
        return reported.names().stream()
                .filter(name -> !name.equals(Quantities.PODS) && reported.get(name) != used.get(name))
                .findFirst()
                .map(name -> "its status says " + Quantities.describe(name, reported.get(name)) + " in use, but its "
                        + witness + " hold " + Quantities.format(name, used.get(name)));
    }
}
