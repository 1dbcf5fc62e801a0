package dev.settle.kubebench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.StatusRules;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** The Argo engine against a real API server, with the test in the place of Argo's controller. */
class ArgoIT {
    private final TestCluster cluster = TestCluster.fresh();
    private final Bench bench = new Bench(cluster);

    @Test
    void argoIsUsedOnceTheClusterHasIt() {
        String spec = Benchmarks.resourceTask("{autoWatch: {}, autoDelete: true}", Benchmarks.workload("w"));
        Cli cli = bench.cli().reading(Benchmarks.manifest("bench", spec));
        bench.allowEverything();
        bench.uninstall(Kubebench.WORKFLOW);
        assertThat(cli.run("kubebench", "run", "-f", "-", "--dry-run").exits(0).err())
                .contains("jobs engine (the cluster has no Argo Workflows)");
        assertThat(cli.run("kubebench", "run", "-f", "-", "--engine", "argo")
                        .exits(2)
                        .err())
                .contains("--engine jobs");

        bench.install(Kubebench.WORKFLOW);
        try {
            runsItsStepsAndMirrorsTheEnd(cli);
            leavesAForeignWorkflowAlone(cli);
        } finally {
            bench.uninstall(Kubebench.WORKFLOW);
        }
    }

    private void runsItsStepsAndMirrorsTheEnd(Cli cli) {
        cluster.script(Benchmarks.anyCopy(), Behaviour.succeed("{\"m\": 8}"));
        Cli.Running running = cli.start("kubebench", "run", "-f", "-", "-o", "json");
        KubeObject workflow = bench.awaitOne(Kubebench.WORKFLOW, any -> true);
        argoSays(workflow, "{phase: Running, startedAt: '2026-01-01T00:00:00Z', finishedAt: null}");
        runStep(workflow, "load");
        assertThat(bench.created(Kind.JOB)).singleElement().matches(job -> job.isOwnedBy(workflow));
        runStep(workflow, "load-cleanup");
        argoSays(
                workflow,
                "{phase: Succeeded, progress: 2/2, nodes: {a: {type: DAG}}, conditions: [{type: Completed, status: 'True'}]}");

        Cli.Ran ran = running.await().exits(0);
        KubeObject job = bench.all(Kubebench.KIND).get(0);

        assertThat(ran.err()).contains("argo engine (the cluster has Argo Workflows)");
        assertThat(ran.json().at("/rows/0/metrics/m/median").asInt()).isEqualTo(8);
        assertThat(workflow.isOwnedBy(job)).isTrue();
        assertThat(Stream.of("/engine", "/phase", "/progress", "/nodes/a/type", "/workflow/conditions/0/type")
                        .map(job.at("/status")::at)
                        .map(JsonNode::asText))
                .containsExactly("argo", "Succeeded", "2/2", "DAG", "Completed");
        assertThat(bench.created(Kind.JOB)).isEmpty();
        assertThat(bench.events())
                .contains(
                        "Normal Created: Workflow created successfully",
                        "Normal Synced: KubebenchJob synced successfully");
        StatusRules.check(job);
    }

    private void leavesAForeignWorkflowAlone(Cli cli) {
        KubeObject foreign = cluster.api()
                .create(KubeObject.of(Kubebench.WORKFLOW.ref(cluster.namespace(), "bench"), "spec", Map.of()));

        cli.run("apply", "-f", "-").exits(1);

        assertThat(bench.events())
                .contains("Warning ErrResourceExists: Workflow already exists and is not managed by KubebenchJob");
        assertThat(cluster.get(foreign.ref()).resourceVersion()).isEqualTo(foreign.resourceVersion());
    }

    private void runStep(KubeObject workflow, String template) {
        KubeObject wanted = WorkflowPods.pod(workflow, template);
        // The sandbox knows an agent by its having no command, and has no downward API for annotations.
        ObjectNode container = wanted.json().withObject("/spec/containers/0");
        container.remove("command");
        for (JsonNode variable : container.path("env")) {
            String key = StringUtils.substringBetween(
                    variable.at("/valueFrom/fieldRef/fieldPath").asText(), "'");
            if (key != null) {
                ((ObjectNode) variable)
                        .put("value", wanted.annotation(key).orElseThrow())
                        .remove("valueFrom");
            }
        }
        KubeObject pod = cluster.api().create(wanted);
        assertThat(cluster.awaitObject(pod.ref(), Harvest::hasEnded)
                        .at("/status")
                        .toString())
                .contains("\"exitCode\":0");
    }

    private void argoSays(KubeObject workflow, String status) {
        cluster.api()
                .patch(
                        workflow.ref(),
                        "",
                        Json.array(List.of(
                                Json.object("op", "add", "path", "/status", "value", Benchmarks.yaml(status)))));
    }
}
