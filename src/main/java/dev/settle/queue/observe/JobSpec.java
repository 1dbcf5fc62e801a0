package dev.settle.queue.observe;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.job.Workloads;
import dev.settle.queue.model.PodSet;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one version of a job's object says, without its pods. It is worked out once.
 *
 * @param queue the Volcano queue that it or its templates name; empty if none does
 * @param volcano whether Volcano schedules it, as far as its kind and its templates tell
 * @param problem what could not be understood; empty if all was
 */
public record JobSpec(
        Observed state,
        String queue,
        boolean volcano,
        List<PodSet> planned,
        Resources requests,
        Map<String, String> labels,
        Map<String, String> annotations,
        String runtimeStatus,
        String problem) {

    /** Where the kinds of job name a Volcano queue. */
    static final List<String> QUEUE_PATHS = List.of(
            "spec.queue",
            "spec.runPolicy.schedulingPolicy.queue",
            "spec.schedulingPolicy.queue",
            "spec.batchSchedulerOptions.queue");

    private static final List<JsonPointer> QUEUE_POINTERS = QUEUE_PATHS.stream()
            .map(path -> JsonPointer.compile("/" + path.replace('.', '/')))
            .toList();
    private static final String STATUS_OVERRIDE = "jobStatus";
    private static final int LONGEST_STATUS = 32 * 1024;

    static JobSpec of(KubeObject object, Workloads.Type type) {
        return object.derive(JobSpec.class, job -> read(job, type));
    }

    private static JobSpec read(KubeObject job, Workloads.Type type) {
        Observed state = Observed.unknown("");
        List<Templates.Group> groups = List.of();
        List<PodSet> planned = List.of();
        String problem;
        try {
            state = overridden(job, type.equals(LivePod.TYPE) ? LivePod.of(job).state() : Observed.of(job, type));
            groups = Templates.of(job, type);
            planned = groups.stream().map(Templates.Group::podSet).toList();
            problem = state.status().isPresent()
                    ? ""
                    : "its status \"" + state.reason() + "\" is not known, so the stored one stands";
        } catch (IllegalArgumentException | DateTimeParseException e) {
            // A CRD without a schema lets anything in, and one such job must not stop the others' history.
            problem = String.valueOf(e.getMessage());
        }
        Resources requests = type.equals(LivePod.TYPE)
                ? LivePod.of(job).requests()
                : planned.stream()
                        .map(set -> set.requests().times(set.count()))
                        .reduce(Resources.NONE, Resources::plus);
        String status = job.json().has("status") ? Json.text(job.json().path("status")) : "{}";
        List<JsonNode> witnesses = Stream.concat(
                        Stream.of(job.json()), groups.stream().map(Templates.Group::template))
                .toList();
        return new JobSpec(
                state,
                queue(job, witnesses),
                job.kind().group().equals("batch.volcano.sh")
                        || witnesses.stream().anyMatch(Ties::usesVolcano),
                planned,
                requests,
                job.labels(),
                annotations(job),
                status.length() > LONGEST_STATUS ? "{}" : status,
                Observed.clip(problem));
    }

    private static String queue(KubeObject job, List<JsonNode> witnesses) {
        return Stream.concat(
                        QUEUE_POINTERS.stream()
                                .map(field -> job.json().at(field).asText("")),
                        witnesses.stream().map(Ties::queueOf))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** PaddleFlow's scheduler says by an annotation that it is preempting a job. */
    private static Observed overridden(KubeObject job, Observed own) {
        Optional<String> word = job.annotation(STATUS_OVERRIDE).map(value -> value.toLowerCase(Locale.ROOT));
        if (word.isEmpty() || !List.of("preempting", "preempted").contains(word.get())) {
            return own;
        }
        Status status = word.get().equals("preempted") || own.isFinal() ? Status.PREEMPTED : Status.PREEMPTING;
        return own.as(
                status,
                "Preempted",
                job.annotation("paddleflow/job-status-message").orElse(own.message()));
    }

    /** Only those about queueing: others, such as kubectl's copy of the manifest, may hold secrets. */
    private static Map<String, String> annotations(KubeObject job) {
        Map<String, String> kept = new TreeMap<>(job.annotations());
        kept.keySet()
                .removeIf(key -> !key.equals(STATUS_OVERRIDE)
                        && !key.startsWith("paddleflow/")
                        && !key.contains("volcano.sh/")
                        && !key.startsWith("kueue.x-k8s.io/"));
        return kept;
    }
}
