package dev.settle.queue.observe;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.Resources;
import java.util.List;

/**
 * A job as Volcano sees it.
 *
 * @param key its namespace and name
 * @param owner the UID of its owner; empty if it has none
 * @param minimum what it needs in order to start
 * @param message why it is unschedulable, if it is
 * @param problem the amount that could not be read; empty if all could
 */
record PodGroup(
        String uid,
        String key,
        String owner,
        String queue,
        String priorityClass,
        String phase,
        Resources minimum,
        String message,
        String problem) {

    static final List<String> PATHS =
            List.of("spec.queue", "spec.minResources", "spec.priorityClassName", "status.phase", "status.conditions");

    static PodGroup of(KubeObject group) {
        return group.derive(PodGroup.class, PodGroup::read);
    }

    private static PodGroup read(KubeObject group) {
        Resources minimum = Resources.NONE;
        String problem = "";
        try {
            minimum = Resources.parse(group.at("/spec/minResources"));
        } catch (IllegalArgumentException e) {
            // The CRD lets in amounts that are no quantities, and one tenant's must not stop the sync for all.
            problem = String.valueOf(e.getMessage());
        }
        return new PodGroup(
                group.uid(),
                Ties.key(group),
                group.owner().map(KubeObject.Owner::uid).orElse(""),
                group.at("/spec/queue").asText("default"),
                group.text("/spec/priorityClassName"),
                group.text("/status/phase"),
                minimum,
                group.condition("Unschedulable")
                        .filter(KubeObject.Condition::holds)
                        .map(KubeObject.Condition::message)
                        .orElse(""),
                problem);
    }

    boolean isAdmitted() {
        return !phase.isEmpty() && !phase.equals("Pending");
    }
}
