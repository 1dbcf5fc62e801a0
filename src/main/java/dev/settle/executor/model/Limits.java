package dev.settle.executor.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.job.Sizes;
import java.util.List;

/**
 * What keeps a run within etcd's 1.5 MiB. It has 1 MiB without its status; the status has the execution, the terms, and
 * a result and conditions that are cut to under 250 KiB.
 */
public final class Limits {
    private static final int SPEC_KIB = 900;
    private static final int RUN_KIB = 1024;
    private static final int EXECUTION_KIB = 128;
    private static final int TERMS_KIB = 64;
    private static final int PASSED_ON_KIB = 32;

    private Limits() {}

    /** For an Executor, a Test or a run. */
    static List<Problem> of(KubeObject object) {
        List<Problem> found = ofSpec(object.at("/spec"));
        return found.isEmpty() && object.kind().equals(Kinds.RUN) ? Sizes.withoutStatusOver(RUN_KIB, object) : found;
    }

    public static List<Problem> ofSpec(JsonNode spec) {
        return Sizes.over(SPEC_KIB, "spec", spec, "keep large content at a URL or in git");
    }

    /** The fields that no status can leave out, since webhooks select by them or are sent them. */
    static List<Problem> ofRequest(String path, Request request) {
        ObjectNode passedOn = Json.object(
                "name", request.name(),
                "testSuiteName", request.testSuiteName(),
                "runningContext", request.runningContext(),
                "executionLabels", request.executionLabels());
        String why = "it is copied into the run's status and events";
        return passedOn.propertyStream()
                .flatMap(field -> Sizes.over(PASSED_ON_KIB, path + field.getKey(), field.getValue(), why).stream())
                .toList();
    }

    static List<Problem> of(Execution execution) {
        return Sizes.over(
                EXECUTION_KIB,
                "its description",
                execution.bounded().json(),
                "its labels, type and repository are copied into each run's status, so shorten those");
    }

    public static List<Problem> of(RunStatus.Terms terms) {
        return Sizes.over(TERMS_KIB, "its list of Secrets", terms, "map whole Secrets with envSecrets");
    }
}
