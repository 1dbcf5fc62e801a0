package dev.settle.queue;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.Quantities;
import dev.settle.testing.Cli;
import dev.settle.testing.RealCluster;
import dev.settle.testing.TestCluster;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real scheduler, kubelet and kubectl. */
class QueueE2E {
    private final RealCluster real = RealCluster.connect();
    private final String namespace = real.newNamespace();
    private Cli cli;

    @BeforeEach
    void useOwnStore(@TempDir Path data) {
        cli = Cli.in(real.environment()).with("XDG_DATA_HOME", data);
    }

    @AfterEach
    void close() {
        real.close();
    }

    private static String container(String name, String more) {
        return "{name: " + name + ", image: 'busybox:1.37', command: [sleep, '600'], " + more + "}";
    }

    private KubeObject createPod(String name, String spec) {
        return real.api()
                .create(KubeObject.of(
                        Kind.POD.ref(namespace, name),
                        "spec",
                        Fixtures.yaml("terminationGracePeriodSeconds: 0, " + spec)));
    }

    private void awaitCause(String subject, String... words) {
        TestCluster.eventually()
                .untilAsserted(() -> assertThat(cli.run("queue", "why", subject, "-n", namespace)
                                .exits(0)
                                .out())
                        .contains(words));
    }

    @Test
    void nodesAgreeWithKubectlDescribe() {
        String worker = real.workers().get(0);
        createPod(
                "mixed",
                "nodeName: " + worker + ", containers: ["
                        + container("main", "resources: {requests: {cpu: 50m, memory: 30Mi, ephemeral-storage: 5Mi}}")
                        + "], initContainers: ["
                        + container("side", "restartPolicy: Always, resources: {requests: {cpu: 20m, memory: 10Mi}}")
                        + ", "
                        + container("init", "resources: {limits: {cpu: 100m}}") + "]");

        // Other pods may come and go between the two readings.
        TestCluster.eventually().untilAsserted(() -> {
            for (JsonNode node :
                    cli.run("queue", "nodes", "-o", "json").exits(0).json().path("nodes")) {
                String described = real.on(
                        real.controlPlanes().get(0),
                        "kubectl",
                        "--kubeconfig=/etc/kubernetes/admin.conf",
                        "describe",
                        "node",
                        node.path("name").asText());
                assertThat(described)
                        .containsPattern("Non-terminated Pods:\\s+\\("
                                + node.at("/used/pods").asInt() + " in total");
                Matcher line = Pattern.compile("(?m)^  (cpu|memory|ephemeral-storage) +(\\S+) \\(")
                        .matcher(described);
                int compared = 0;
                for (; line.find(); compared++) {
                    String resource = line.group(1);
                    assertThat(Quantities.parse(
                                    resource, node.path("used").path(resource).asText("0")))
                            .as(line.group())
                            .isEqualTo(Quantities.parse(resource, line.group(2)));
                }
                assertThat(compared).isEqualTo(3);
            }
        });
        assertThat(cli.run("queue", "nodes", worker).out()).containsPattern("mixed +\\w+ +120m cpu, 40Mi memory");
    }

    @Test
    void pendingPodsAreExplained() {
        createPod("huge", "containers: [" + container("main", "resources: {requests: {cpu: 999}}") + "]");
        createPod(
                "tainted",
                "nodeSelector: {node-role.kubernetes.io/control-plane: ''}, containers: [" + container("main", "")
                        + "]");
        createPod("no-image", "containers: [{name: main, image: 'settle.test/absent:1', imagePullPolicy: Never}]");

        awaitCause("huge", "a pod needs 999 cpu; the largest node has", "Insufficient cpu");
        awaitCause("tainted", "does not tolerate the taint node-role.kubernetes.io/control-plane:NoSchedule");
        awaitCause("no-image", "ImagePull", "ErrImageNeverPull");
    }

    @Test
    void aJobsHistoryOutlivesIt() {
        cli.run("apply", "-f", "examples/queue/jobs.yaml", "-n", namespace).exits(0);
        TestCluster.eventually()
                .until(() -> real.api()
                        .get(Kind.JOB.ref(namespace, "quick"))
                        .orElseThrow()
                        .is("Complete"));

        TestCluster.eventually().until(() -> {
            cli.run("queue", "sync", "--collect", "-n", namespace).exits(0);
            return real.api().get(Kind.JOB.ref(namespace, "quick")).isEmpty();
        });

        JsonNode job = cli.run("queue", "jobs", "quick", "-n", namespace, "-o", "json")
                .exits(0)
                .json()
                .at("/jobs/0");
        assertThat(Json.object("status", job.path("status"), "exitCode", job.path("exitCode")))
                .hasToString("{\"status\":\"succeeded\",\"exitCode\":0}");
        assertThat(job.path("runSeconds").asLong()).isPositive();
        assertThat(job.has("deletedAt")).isTrue();
    }
}
