package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.job.Pods;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every pod that one Job has had, as last seen. The real controller keeps this count with finalizers. */
final class JobPods {
    private final Map<String, KubeObject> pods = new LinkedHashMap<>();
    private final Set<String> gone = new HashSet<>();
    /** Stopped by a suspension, which is no failure. */
    private final Set<String> excused = new HashSet<>();

    private int made;

    /** @param fatal why the Job's pod failure policy fails it, if it does */
    record Count(List<KubeObject> active, int terminating, int succeeded, int failed, Optional<String> fatal) {}

    synchronized void seen(KubeObject pod, boolean deleted) {
        pods.put(pod.name(), pod);
        if (deleted) {
            gone.add(pod.name());
        }
    }

    /** The watch may have shown a newer version already. */
    synchronized void created(KubeObject pod) {
        pods.putIfAbsent(pod.name(), pod);
        made++;
    }

    synchronized void excuse(KubeObject pod) {
        excused.add(pod.name());
    }

    /** The next pod, under a name that stays the same until it is {@link #created}. */
    synchronized KubeObject next(KubeObject job) {
        String stem = job.name().substring(0, Math.min(job.name().length(), 57));
        String name = stem + "-" + Names.digest(job.uid(), made).substring(0, 5);
        ObjectNode owner = Json.object(
                "apiVersion", "batch/v1",
                "kind", "Job",
                "name", job.name(),
                "uid", job.uid(),
                "controller", true,
                "blockOwnerDeletion", true);
        return KubeObject.of(Kind.POD.ref(job.namespace(), name), "spec", job.at("/spec/template/spec"))
                .withLabels(Json.strings(job.at("/spec/template/metadata/labels")))
                .withAnnotations(Json.strings(job.at("/spec/template/metadata/annotations")))
                .withMetadata("ownerReferences", List.of(owner));
    }

    synchronized Count count(KubeObject job) {
        List<KubeObject> active = new ArrayList<>();
        int terminating = 0;
        int succeeded = 0;
        int failed = 0;
        Optional<String> fatal = Optional.empty();
        for (KubeObject pod : pods.values()) {
            if (pod.text("/status/phase").equals("Succeeded")) {
                succeeded++;
            } else if (Pods.isOver(pod) || gone.contains(pod.name())) {
                String action = excused.contains(pod.name()) ? "Ignore" : action(job, pod);
                failed += action.equals("Ignore") ? 0 : 1;
                if (action.equals("FailJob")) {
                    fatal = Optional.of("Pod " + pod.namespace() + "/" + pod.name() + " matches a FailJob rule");
                }
            } else if (pod.terminating()) {
                terminating++;
            } else {
                active.add(pod);
            }
        }
        return new Count(active, terminating, succeeded, failed, fatal);
    }

    private static String action(KubeObject job, KubeObject pod) {
        return Json.items(job.at("/spec/podFailurePolicy/rules")).stream()
                .filter(rule -> matches(rule, pod))
                .map(rule -> rule.path("action").asText())
                .findFirst()
                .orElse("Count");
    }

    private static boolean matches(JsonNode rule, KubeObject pod) {
        JsonNode codes = rule.path("onExitCodes");
        if (codes.isMissingNode()) {
            return Json.items(rule.path("onPodConditions")).stream()
                    .anyMatch(wanted -> pod.is(wanted.path("type").asText()));
        }
        return Pods.allStatuses(pod).stream()
                .filter(container -> !codes.has("containerName")
                        || codes.path("containerName").equals(container.path("name")))
                .map(container -> container.at("/state/terminated/exitCode"))
                .filter(code -> code.asInt() != 0)
                .anyMatch(code -> Json.items(codes.path("values")).contains(code)
                        == codes.path("operator").asText().equals("In"));
    }
}
