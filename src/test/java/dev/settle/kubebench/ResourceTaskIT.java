package dev.settle.kubebench;

import static dev.settle.kubebench.Benchmarks.anyCopy;
import static dev.settle.kubebench.Benchmarks.copy;
import static dev.settle.kubebench.Benchmarks.resourceTask;
import static dev.settle.kubebench.Benchmarks.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.host.Agent;
import dev.settle.host.FolderHost;
import dev.settle.host.Host;
import dev.settle.kubebench.agent.CreateAgent;
import dev.settle.kubebench.agent.CreateRequest;
import dev.settle.kubebench.agent.TaskScope;
import dev.settle.kubebench.model.CopyResult;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.Task;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceTaskIT {
    private static final Kind SERVICE = new Kind("", "v1", "Service", "services", true);
    private static final Kind DEPLOYMENT = new Kind("apps", "v1", "Deployment", "deployments", true);
    private static final String SERVER = """
            {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: i}]}}
            ---
            """;

    private final TestCluster cluster = TestCluster.fresh();
    private final Bench bench = new Bench(cluster);

    @Test
    void oneFailingCopyOfFiftyFailsTheJobAtOnceAndIsNamed() {
        bench.allowEverything();
        cluster.script(anyCopy(), Behaviour.hold());
        cluster.script(copy(7), Behaviour.fail(9, "").logging("disk full\n"));

        Cli.Ran ran = bench.run(resourceTask("{numCopies: 50, autoWatch: {timeout: 1h}}", workload("w")))
                .exits(1);

        assertThat(ran.err())
                .containsPattern("copy 7 \\(job/w-\\w+-7\\) failed: container work exited with code 9")
                .contains("disk full");
        assertThat(bench.created(Kind.JOB))
                .as("the others are stopped, and it stays for its log")
                .singleElement()
                .matches(copy(7));
    }

    @Test
    void whenTimeRunsOutTheCopiesThatFinishedAreReportedAndTheRestIsStopped() {
        bench.allowEverything();
        cluster.script(anyCopy(), Behaviour.succeed("{\"m\": 5}"));
        cluster.script(copy(3), Behaviour.hold());
        // The clock starts when the copies exist, so the agent is held back until two of them have ended.
        cluster.addAgent(new Steered(line -> {
            if (line.matches("created .*-3")) {
                TestCluster.eventually()
                        .until(() -> bench.created(Kind.JOB).stream()
                                        .filter(job -> job.is("Complete"))
                                        .count()
                                == 2);
            }
        }));

        JsonNode row = bench.run(resourceTask("{numCopies: 3, autoWatch: {timeout: 1ms}}", workload("w")), "-o", "json")
                .exits(1)
                .json()
                .at("/rows/0");

        assertThat(row.path("verdict").asText()).isEqualTo("Timeout");
        assertThat(row.at("/metrics/m/median").asInt()).isEqualTo(5);
        assertThat(row.at("/trials/0/tasks/0/copies").findValuesAsText("verdict"))
                .containsExactly("Succeeded", "Succeeded", "Timeout");
        assertThat(bench.created(Kind.JOB)).hasSize(2).noneMatch(copy(3));
    }

    @Test
    void everyObjectOfAManifestIsCreatedAndEveryWorkloadAwaited() {
        bench.allowEverything();
        cluster.addAgent(new Steered(line -> {}));
        Cli.Running running = bench.start(resourceTask("autoWatch: {}", SERVER + workload("client")), "-o", "json");
        bench.awaitOne(Kind.JOB, anyCopy().and(job -> job.is("Complete")));
        assertThat(running.exit()).isNotDone();

        cluster.api()
                .patch(
                        DEPLOYMENT.ref(cluster.namespace(), "web"),
                        "status",
                        Benchmarks.yaml(
                                "status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1}"));

        assertThat(running.await().exits(0).json().findValuesAsText("object"))
                .containsExactlyInAnyOrder("job/client", "deployment/web");
        assertThat(bench.created(SERVICE))
                .singleElement()
                .matches(service -> service.isOwnedBy(bench.all(Kubebench.KIND).get(0)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStoppedOrFailedRunLeavesNothingBehind(boolean interrupt) {
        bench.allowEverything();
        cluster.script(anyCopy(), Behaviour.hold());
        Cli.Running running = bench.start(resourceTask("{autoWatch: {}, autoDelete: true}", SERVER + workload("w")));
        KubeObject workload = bench.awaitOne(Kind.JOB, anyCopy());

        if (interrupt) {
            running.interrupt().exits(3);
        } else {
            cluster.api().delete(workload, false);
            assertThat(running.await().exits(1).err()).contains("job/w failed: it was deleted");
        }

        TestCluster.eventually()
                .until(() -> Stream.of(Kind.JOB, Kind.POD, SERVICE, DEPLOYMENT)
                        .allMatch(kind -> bench.created(kind).isEmpty()));
    }

    @Test
    void aWorkloadThatCanNeverStartFailsWithThatReason() {
        bench.allowEverything();
        cluster.script(anyCopy(), Behaviour.waiting("ErrImageNeverPull", "not on this node"));

        assertThat(bench.run(resourceTask("autoWatch: {}", workload("w")))
                        .exits(1)
                        .err())
                .contains("ErrImageNeverPull: not on this node");
    }

    @Test
    void objectsAreCreatedWithTheServiceAccountsRightsAndNoOthers() {
        Cli.Ran ran = bench.run(resourceTask("{}", workload("w"))).exits(1);

        assertThat(ran.err()).contains("system:serviceaccount:" + cluster.namespace() + ":default\" cannot create");
        assertThat(bench.created(Kind.JOB)).isEmpty();
    }

    @Test
    void aMisspeltFieldOrAnUnservedKindIsRefused() {
        bench.allowEverything();

        assertThat(bench.run(resourceTask("{}", workload("w").replace("backoffLimit", "backofLimit")))
                        .exits(1)
                        .err())
                .contains("backofLimit");
        assertThat(bench.run(
                                resourceTask(
                                        "{}",
                                        workload("w")
                                                + "---\n{apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: d}}"))
                        .exits(1)
                        .err())
                .contains("does not serve Deployment in extensions/v1beta1");
        assertThat(cluster.jobsCreated()).noneMatch(anyCopy());
    }

    @Test
    void aSecondRunGetsItsOwnWorkloadAndSecretButNotAnothersService() {
        bench.allowEverything();
        String manifest = workload("w").replace("name: work,", "name: work, envFrom: [{secretRef: {name: s}}],")
                + "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}";
        bench.run(resourceTask("autoWatch: {}", manifest)).exits(0);
        bench.run(resourceTask("autoWatch: {}", manifest)).exits(0);

        assertThat(bench.created(Kind.JOB))
                .extracting(job -> job.text("/spec/template/spec/containers/0/envFrom/0/secretRef/name"))
                .doesNotHaveDuplicates()
                .hasSameElementsAs(bench.created(Kind.SECRET).stream()
                        .map(KubeObject::name)
                        .toList());
        assertThat(Json.text(Json.array(bench.all(Kind.JOB)))
                        + bench.all(Kubebench.KIND).get(0).at("/status"))
                .doesNotContain("hunter2");

        cluster.api()
                .create(KubeObject.of(
                        SERVICE.ref(cluster.namespace(), "web"), "spec", Benchmarks.yaml("ports: [{port: 1}]")));
        assertThat(bench.run(resourceTask("autoDelete: true", SERVER)).exits(1).err())
                .contains("service/web already exists");
        assertThat(bench.all(SERVICE)).hasSize(1);
    }

    @Test
    void aManifestComesFromAVolumeAndWhatWasCreatedReachesTheNextTask() {
        bench.allowEverything();
        cluster.api()
                .create(KubeObject.of(
                        Kind.CONFIG_MAP.ref(cluster.namespace(), "manifests"),
                        "data",
                        Map.of("job.yaml", workload("from-file"))));

        bench.run("""
                volumes: [{name: manifests, configMap: {name: manifests}}]
                workflowAgent: {container: {volumeMounts: [{name: manifests, mountPath: /manifests}]}}
                tasks:
                  - name: load
                    resource: {manifestFrom: {path: /manifests/job.yaml}, options: {autoWatch: {}, autoDelete: true}}
                  - name: next
                    dependencies: [load]
                    container: {image: i, args: ["{{workflow.outputs.parameters.load-autowatch-out}}"]}
                """).exits(0);

        JsonNode told = Json.parse(
                bench.awaitOne(Kind.JOB, Benchmarks.stage("next")).text("/spec/template/spec/containers/0/args/0"));
        assertThat(told.at("/resourceRef/name").asText() + " "
                        + told.path("status").asText())
                .isEqualTo("from-file Success");
        assertThat(bench.created(Kind.JOB)).isEmpty();
    }

    @Test
    void theWaitOutlastsAnApiServerThatWasAway(@TempDir Path root) throws Exception {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(anyCopy(), hold);
        TaskScope scope = new TaskScope(cluster.namespace(), "id", "load");
        CreateRequest request = new CreateRequest(
                scope,
                workload("w"),
                null,
                List.of(),
                new CreateRequest.Owner("", "", ""),
                1,
                new CreateRequest.Wiring(List.of(), List.of(), true, null),
                new Task.AutoWatch(null, null, null),
                List.of(),
                Map.of());
        FolderHost host = new FolderHost(root, cluster.environment());
        FutureTask<String> agent = new FutureTask<>(() -> new CreateAgent().run(request, host));
        new Thread(agent).start();
        bench.awaitOne(Kind.POD, anyCopy().and(pod -> pod.text("/status/phase").equals("Running")));

        cluster.stopApiServer();
        cluster.startApiServer();
        hold.release(Behaviour.succeed("{\"m\": 1}"));
        agent.get(90, TimeUnit.SECONDS);

        assertThat(CopyResult.in(String.join("\n", host.logged())))
                .singleElement()
                .matches(copy -> copy.findings().metrics().containsKey("m"));
        assertThat(root.resolve("kubebench/experiments/id/config/kf-job-manifest.yaml"))
                .content()
                .contains("KUBEBENCH_EXP_ID");
        new CreateAgent().run(request, host);
        assertThat(bench.created(Kind.JOB))
                .as("a second try takes over what the first created")
                .hasSize(1);
    }

    /** The real agent, believing that it is on a real cluster, and with a hook on each line of its log. */
    private record Steered(Consumer<String> onLog) implements Agent<CreateRequest> {
        @Override
        public String name() {
            return CreateAgent.NAME;
        }

        @Override
        public Class<CreateRequest> requestType() {
            return CreateRequest.class;
        }

        @Override
        public String run(CreateRequest request, Host host) throws IOException {
            InvocationHandler handler = (proxy, method, arguments) -> {
                if (method.getName().equals("log")) {
                    onLog.accept((String) arguments[0]);
                }
                return method.getName().equals("simulated") ? false : method.invoke(host, arguments);
            };
            return new CreateAgent().run(request, (Host)
                    Proxy.newProxyInstance(Host.class.getClassLoader(), new Class<?>[] {Host.class}, handler));
        }
    }
}
