package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.KubeObject;
import dev.settle.job.Workloads;
import dev.settle.queue.model.JobRow;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one version of a job or a pod says about where it belongs. A text is empty where it says nothing.
 *
 * @param part whether its owner is a job that made it to do its work
 * @param standalone whether PaddleFlow labels it as a job of its own
 * @param labelledJob the namespace and name of the job that its labels name
 * @param podGroup the namespace and name of its PodGroup
 * @param queue the Volcano queue that it names
 * @param volcano whether Volcano schedules it
 */
public record Ties(
        KubeObject.@Nullable Owner owner,
        boolean part,
        boolean standalone,
        String labelledJob,
        String podGroup,
        String queue,
        boolean volcano) {

    static final String WORKFLOW = "Workflow";
    static final String QUEUE_KEY = "scheduling.volcano.sh/queue-name";
    private static final String OLDER_QUEUE_KEY = "volcano.sh/queue-name";

    static Ties of(KubeObject object) {
        Optional<KubeObject.Owner> owner = object.owner();
        boolean part = owner.filter(Ties::ownsParts).isPresent();
        // A label names a job, not a UID; so a pod whose owner was an earlier job of that name does not count.
        Optional<String> labelled = part
                ? Optional.empty()
                : object.label("paddleflow-job-id").or(() -> object.label("sparkoperator.k8s.io/app-name"));
        return new Ties(
                owner.orElse(null),
                part,
                object.label("paddleflow-job-framework").equals(Optional.of("standalone")),
                labelled.map(name -> key(object.namespace(), name)).orElse(""),
                object.annotation("scheduling.k8s.io/group-name")
                        .map(name -> key(object.namespace(), name))
                        .orElse(""),
                queueOf(object.json()),
                usesVolcano(object.json()));
    }

    static String key(String namespace, String name) {
        return namespace + "/" + name;
    }

    static String key(KubeObject object) {
        return key(object.namespace(), object.name());
    }

    /** What a Workflow or a pod submits is a job of its own. */
    private static boolean ownsParts(KubeObject.Owner owner) {
        return !owner.kind().equals(WORKFLOW)
                && !owner.kind().equals("Pod")
                && Workloads.type(JobRow.groupOf(owner.apiVersion()), owner.kind())
                        .isPresent();
    }

    static String queueOf(JsonNode objectOrTemplate) {
        JsonNode metadata = objectOrTemplate.path("metadata");
        JsonNode annotations = metadata.path("annotations");
        String labelled = metadata.path("labels").path(OLDER_QUEUE_KEY).asText();
        return annotations
                .path(QUEUE_KEY)
                .asText(annotations.path(OLDER_QUEUE_KEY).asText(labelled));
    }

    static boolean usesVolcano(JsonNode podOrTemplate) {
        return podOrTemplate.path("spec").path("schedulerName").asText().equals("volcano");
    }
}
