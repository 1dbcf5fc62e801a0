package dev.settle.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Requests;
import java.util.List;

/** What {@code kubectl get -o yaml} adds to a manifest. */
final class Exports {
    private static final List<String> SET_BY_THE_SERVER = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "managedFields",
            "selfLink");
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private Exports() {}

    /** Whether its owner would make it again: one of settle's objects, or any controller of another kind's export. */
    static boolean isChild(Document document, ManagedKinds kinds) {
        boolean foreignExport =
                isExport(document.json()) && kinds.find(document).isEmpty();
        return document.json()
                .at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(owner -> kinds.has(
                                owner.path("apiVersion").asText(),
                                owner.path("kind").asText())
                        || (foreignExport && owner.path("controller").asBoolean()));
    }

    static boolean isFinished(KubeObject exported) {
        return exported.is("Complete")
                || exported.is("Failed")
                || exported.at("/status/completionTime").isTextual();
    }

    /** A copy without what belonged to the stored object. */
    static ObjectNode cleaned(JsonNode json, boolean managed) {
        ObjectNode copy = Json.object().setAll((ObjectNode) json);
        copy.remove("status");
        if (json.path("metadata") instanceof ObjectNode original) {
            ObjectNode metadata = original.deepCopy();
            copy.set("metadata", metadata);
            metadata.remove(SET_BY_THE_SERVER);
            if (isExport(json)) {
                // An owner's UID from another cluster would get the object deleted as garbage.
                metadata.remove(List.of("ownerReferences", "finalizers"));
                if (metadata.path("annotations") instanceof ObjectNode annotations) {
                    annotations
                            .properties()
                            .removeIf(entry ->
                                    entry.getKey().equals(LAST_APPLIED) || (managed && isPastRequest(entry.getKey())));
                }
            }
        }
        return copy;
    }

    /** An approval, a retry or a cancellation was meant for the object that was exported, not for a new one. */
    private static boolean isPastRequest(String annotation) {
        return annotation.startsWith(Requests.PREFIX) && !annotation.equals(Requests.AGENT_IMAGE);
    }

    private static boolean isExport(JsonNode json) {
        return json.path("metadata").hasNonNull("uid") || json.path("metadata").hasNonNull("resourceVersion");
    }
}
