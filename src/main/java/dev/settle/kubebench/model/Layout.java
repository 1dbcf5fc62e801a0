package dev.settle.kubebench.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import java.util.ArrayList;
import java.util.List;

/** Where one experiment's files are, in every container. */
public record Layout(String experimentId) {
    public static final String ROOT = "/kubebench/experiments";
    private static final String WORKFLOW_ROOT = "/kubebench/workflow/experiments";
    private static final List<String> FOLDERS = List.of("config", "output", "result");

    public String path() {
        return ROOT + "/" + experimentId;
    }

    public String workflowPath() {
        return WORKFLOW_ROOT + "/" + experimentId;
    }

    public String configPath() {
        return path() + "/config";
    }

    public String resultPath() {
        return path() + "/result";
    }

    public String resultFile() {
        return resultPath() + "/" + Termination.RESULT;
    }

    /** The eight variables, in Kubebench's order. */
    public List<JsonNode> variables() {
        return List.of(
                Containers.variable("KUBEBENCH_EXP_ID", experimentId),
                Containers.variable("KUBEBENCH_WF_EXP_ROOT", WORKFLOW_ROOT),
                Containers.variable("KUBEBENCH_WF_EXP_PATH", workflowPath()),
                Containers.variable("KUBEBENCH_EXP_ROOT", ROOT),
                Containers.variable("KUBEBENCH_EXP_PATH", path()),
                Containers.variable("KUBEBENCH_EXP_CONFIG_PATH", configPath()),
                Containers.variable("KUBEBENCH_EXP_OUTPUT_PATH", path() + "/output"),
                Containers.variable("KUBEBENCH_EXP_RESULT_PATH", resultPath()));
    }

    /**
     * The mounts of the two managed volumes. The kubelet creates the folder behind a {@code subPath}, so the further
     * mounts, which nothing reads, make the experiment's folders exist with no step to create them.
     */
    public List<JsonNode> mounts(String experimentVolume, String workflowVolume) {
        List<JsonNode> mounts = new ArrayList<>();
        mounts.add(Json.object("name", experimentVolume, "mountPath", ROOT));
        mounts.add(Json.object("name", workflowVolume, "mountPath", WORKFLOW_ROOT));
        FOLDERS.forEach(folder -> mounts.add(creating(experimentVolume, experimentId + "/" + folder, folder)));
        mounts.add(creating(workflowVolume, experimentId, "workflow"));
        return mounts;
    }

    private static JsonNode creating(String volume, String folder, String name) {
        return Json.object("name", volume, "mountPath", "/kubebench/.folders/" + name, "subPath", folder);
    }
}
