package dev.settle.queue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.testing.TableView;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Objects for the queue's tests, from a few words of YAML. Each is in namespace team and was created at minute 0. */
public final class Fixtures {
    public static final Kind VCJOB = kind("batch.volcano.sh", "v1alpha1", "Job", true);
    public static final Kind QUEUE = kind("scheduling.volcano.sh", "v1beta1", "Queue", false);
    public static final Kind ELASTIC = kind("scheduling.volcano.sh", "v1beta1", "ElasticResourceQuota", false);
    public static final Kind POD_GROUP = kind("scheduling.volcano.sh", "v1beta1", "PodGroup", true);
    public static final Kind CLUSTER_QUEUE = kind("kueue.x-k8s.io", "v1beta2", "ClusterQueue", false);
    public static final Kind LOCAL_QUEUE = kind("kueue.x-k8s.io", "v1beta2", "LocalQueue", true);
    public static final Kind COHORT = kind("kueue.x-k8s.io", "v1beta2", "Cohort", false);
    public static final Kind WORKLOAD = kind("kueue.x-k8s.io", "v1beta2", "Workload", true);
    public static final Kind PYTORCH = kind("kubeflow.org", "v1", "PyTorchJob", true);
    public static final Kind JOB_SET = kind("jobset.x-k8s.io", "v1alpha2", "JobSet", true);
    public static final Kind TRAIN_JOB = kind("trainer.kubeflow.org", "v1alpha1", "TrainJob", true);
    public static final Kind SPARK = kind("sparkoperator.k8s.io", "v1beta2", "SparkApplication", true);
    public static final Kind RAY = kind("ray.io", "v1", "RayJob", true);
    public static final Kind WORKFLOW = kind("argoproj.io", "v1alpha1", "Workflow", true);

    private Fixtures() {}

    static Kind kind(String group, String version, String name, boolean namespaced) {
        return new Kind(group, version, name, name.toLowerCase(Locale.ROOT) + "s", namespaced);
    }

    public static Instant minute(long minutes) {
        return TableView.START.plusSeconds(60 * minutes);
    }

    /** @param fields the inside of a YAML flow mapping */
    public static JsonNode yaml(String fields) {
        return Manifests.parse("{apiVersion: v1, kind: Fields, fields: {" + fields + "}}", "test")
                .get(0)
                .json()
                .path("fields");
    }

    public static KubeObject object(Kind kind, String name, String fields) {
        ObjectNode json = (ObjectNode) yaml(fields);
        ObjectNode metadata = json.withObjectProperty("metadata").put("name", name);
        metadata.putIfAbsent("uid", Json.tree(kind.resource() + "-" + name));
        metadata.putIfAbsent("creationTimestamp", Json.tree(minute(0)));
        if (kind.namespaced()) {
            metadata.putIfAbsent("namespace", Json.tree("team"));
        }
        return new KubeObject(kind, json);
    }

    public static KubeObject status(KubeObject object, String fields) {
        return object.with("status", yaml(fields));
    }

    public static String template(String requests) {
        return "template: {spec: {containers: [{name: main, resources: {requests: {" + requests + "}}}]}}";
    }

    public static KubeObject job(String name, int pods, String requests) {
        return object(Kind.JOB, name, "spec: {parallelism: " + pods + ", " + template(requests) + "}");
    }

    /** As Kueue leaves a Job until it admits it. */
    public static KubeObject suspended(String name, String localQueue, int pods, String requests) {
        return object(
                Kind.JOB,
                name,
                "metadata: {labels: {kueue.x-k8s.io/queue-name: " + localQueue
                        + "}}, spec: {suspend: true, parallelism: " + pods + ", " + template(requests) + "}");
    }

    public static KubeObject vcjob(String name, String queue, int pods, String requests) {
        return object(
                VCJOB,
                name,
                "spec: {queue: " + queue + ", tasks: [{replicas: " + pods + ", " + template(requests) + "}]}");
    }

    /** @param condition Complete or Failed */
    public static KubeObject ended(KubeObject job, String condition, int started, int finished) {
        return status(
                job,
                "startTime: '" + minute(started) + "', conditions: [{type: " + condition
                        + ", status: 'True', lastTransitionTime: '" + minute(finished) + "'}]");
    }

    /** Running since minute 1, or pending if the node is empty. */
    public static KubeObject pod(String name, String node, String requests) {
        return pod(name, node, requests, "");
    }

    public static KubeObject pod(String name, String node, String requests, String moreSpec) {
        String status = node.isEmpty() ? "phase: Pending" : "phase: Running, startTime: '" + minute(1) + "'";
        return object(
                Kind.POD,
                name,
                "spec: {nodeName: '" + node + "', containers: [{name: main, resources: {requests: {" + requests
                        + "}}}], " + moreSpec + "}, status: {" + status + "}");
    }

    public static KubeObject exited(KubeObject pod, int code, int finished) {
        return status(
                pod,
                "phase: " + (code == 0 ? "Succeeded" : "Failed") + ", startTime: '" + minute(1)
                        + "', containerStatuses: [{name: main, state: {terminated: {exitCode: " + code
                        + ", finishedAt: '" + minute(finished) + "'}}}]");
    }

    public static KubeObject pulling(KubeObject pod) {
        return status(
                pod,
                "phase: Pending, startTime: '" + minute(1)
                        + "', containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff, message: no such image}}}]");
    }

    public static KubeObject inQueue(KubeObject object, String queue) {
        return object.withAnnotations(Map.of("scheduling.volcano.sh/queue-name", queue));
    }

    public static KubeObject node(String name, String allocatable) {
        return node(name, allocatable, "");
    }

    public static KubeObject node(String name, String allocatable, String spec) {
        return object(
                Kind.NODE,
                name,
                "spec: {" + spec + "}, status: {allocatable: {pods: 110, " + allocatable
                        + "}, conditions: [{type: Ready, status: 'True'}]}");
    }

    public static KubeObject queue(String name, String spec) {
        return object(QUEUE, name, "spec: {" + spec + "}, status: {state: Open}");
    }

    /** A ClusterQueue with one flavor of cpu, and a LocalQueue of the same name. */
    public static KubeObject[] kueue(String name, String cpuQuota, String moreSpec) {
        return List.of(
                        object(
                                CLUSTER_QUEUE,
                                name,
                                "spec: {namespaceSelector: {}, resourceGroups: [{flavors: [{name: usual, resources: [{name: cpu, "
                                        + cpuQuota + "}]}]}], " + moreSpec + "}"),
                        object(LOCAL_QUEUE, name, "spec: {clusterQueue: " + name + "}"))
                .toArray(KubeObject[]::new);
    }

    /** A Workload of two pods that holds this much cpu in a queue of {@link #kueue}. */
    public static KubeObject admitted(String name, String queue, int cpu) {
        return object(
                WORKLOAD,
                name,
                "spec: {queueName: " + queue
                        + ", podSets: [{count: 2}]}, status: {conditions: [{type: Admitted, status: 'True'}], admission: {clusterQueue: "
                        + queue
                        + ", podSetAssignments: [{name: main, count: 2, flavors: {cpu: usual}, resourceUsage: {cpu: "
                        + cpu + "}}]}}");
    }
}
