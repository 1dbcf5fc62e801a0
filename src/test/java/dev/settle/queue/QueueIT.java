package dev.settle.queue;

import static dev.settle.queue.Fixtures.QUEUE;
import static dev.settle.queue.Fixtures.VCJOB;
import static dev.settle.queue.Fixtures.inQueue;
import static dev.settle.queue.Fixtures.job;
import static dev.settle.queue.Fixtures.queue;
import static dev.settle.queue.Fixtures.vcjob;
import static dev.settle.testing.TestCluster.rule;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.store.StoreAddress;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.FileServer;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueueIT {
    private final TestCluster cluster = TestCluster.fresh();
    private final Scene scene = new Scene(cluster);
    private final Cli cli = scene.cli();
    private final StoreAddress store = StoreAddress.standard(cluster.environment());

    @Test
    void theExampleRuns() {
        StandInCrds.install(cluster.api(), QUEUE);
        cli.run("apply", "-f", "examples/queue").exits(0);
        cluster.awaitObject(Kind.JOB.ref(cluster.namespace(), "quick"), job -> job.is("Complete"));

        assertThat(cli.run("queue", "why", "too-large").exits(0).out())
                .contains("needs 16 nvidia.com/gpu; queue research allows 4 in all", "no node has any");
        assertThat(cli.run("queue", "status", "research").exits(0).out()).containsPattern("nvidia.com/gpu +4 +0 +16 ");
        assertThat(cli.run("queue", "sync", "--collect").exits(0).out()).containsPattern("/quick +deleted");
        assertThat(cli.run("queue", "jobs").exits(0).out()).containsPattern("quick +Job +research +succeeded +0 ");
        assertThat(scene.hasJob("quick")).isFalse();
    }

    @Test
    void aDryRunShowsWhatWouldGoAndChangesNothing() {
        scene.finished("done");

        assertThat(cli.run("queue", "sync", "--collect", "--dry-run").exits(0).out())
                .containsPattern("/done +would delete +succeeded since");
        assertThat(scene.hasJob("done")).isTrue();
        assertThat(store.mayExist()).isFalse();
        assertThat(cli.run("queue", "jobs", "--no-sync").exits(2).err()).contains("leave out --no-sync");
    }

    @Test
    void aJobDeletedBetweenRunsIsTerminatedAndItsNameCanBeUsedAgain() {
        cluster.script(pod -> true, Behaviour.hold());
        KubeObject first = scene.running(job("train", 2, "cpu: 1"));
        cli.run("queue", "sync").exits(0);
        cluster.api().delete(first, false);
        scene.running(job("train", 1, "cpu: 1"));

        cli.run("queue", "sync").exits(0);

        assertThat(Scene.jobs(cli)).containsExactly("train running", "train terminated deleted");
    }

    @Test
    void listingIsEnoughAndWhatMayNotBeListedStaysAsItWas() {
        StandInCrds.install(cluster.api(), VCJOB);
        scene.create(vcjob("hidden", "q", 1, "cpu: 1"));
        cli.run("queue", "sync").exits(0);
        scene.finished("done");
        Cli reader = cli.with(
                "KUBECONFIG", cluster.limitedUser(List.of(), List.of(rule(",batch", "pods,nodes,jobs", "list"))));

        assertThat(reader.run("queue", "sync").exits(0).err())
                .contains("warning: jobs.batch.volcano.sh may not be listed");
        assertThat(Scene.jobs(cli)).containsExactly("done succeeded", "hidden pending");
        assertThat(reader.run("queue", "sync", "--collect").exits(4).err()).contains("cannot delete");
    }

    @Test
    void rightsInOneNamespaceAreEnoughForItsJobs() {
        cluster.script(pod -> true, Behaviour.hold());
        scene.running(job("elsewhere", 1, "").withMetadata("namespace", cluster.newNamespace()));
        cli.run("queue", "sync").exits(0);
        scene.running(job("mine", 1, ""));
        Cli tenant =
                cli.with("KUBECONFIG", cluster.limitedUser(List.of(rule(",batch", "pods,jobs", "list")), List.of()));

        assertThat(tenant.run("queue", "jobs").exits(0).out()).contains("mine");
        assertThat(tenant.run("queue", "why", "mine").exits(0).err()).contains("warning: could not sync the nodes");
        assertThat(tenant.run("queue", "nodes").exits(4).err()).contains("forbidden");
        assertThat(Scene.jobs(cli)).containsExactly("elsewhere running", "mine running");
    }

    @Test
    void aStoreThatRefusesIsReportedAndNothingIsDeleted() throws IOException, SQLException {
        cli.run("queue", "sync").exits(0);
        scene.finished("done");
        sql("CREATE TRIGGER full BEFORE INSERT ON settle_task BEGIN SELECT RAISE(ABORT, 'no room'); END");

        assertThat(cli.run("queue", "sync", "--collect").exits(4).err())
                .contains("could not sync the jobs", "tried 4 times", "no room");
        assertThat(scene.hasJob("done")).isTrue();
        assertThat(Scene.jobs(cli)).isEmpty();

        sql("INSERT INTO settle_schema VALUES (99)");
        assertThat(cli.run("queue", "sync").exits(4).err()).contains("schema version 99");
    }

    @Test
    void aStuckJobIsDeletedInItsOwnNamespace() {
        cluster.script(pod -> true, Behaviour.waiting("ImagePullBackOff", "no such image"));
        scene.create(job("stuck", 1, "").withLabels(Map.of("owner", "paddleflow")));
        TestCluster.eventually()
                .until(() -> cli.run("queue", "why", "stuck").out().contains("ImagePull "));

        cli.run("queue", "sync", "--collect", "--stuck-ttl", "0").exits(0);

        assertThat(scene.hasJob("stuck")).isFalse();
        assertThat(Scene.jobs(cli)).containsExactly("stuck terminated deleted");
    }

    @Test
    void syncsAtOnceAllSucceed() {
        scene.finished("done");

        Stream.generate(() -> cli.start("queue", "sync"))
                .limit(4)
                .toList()
                .forEach(sync -> sync.await().exits(0));

        assertThat(Scene.jobs(cli)).containsExactly("done succeeded");
    }

    @Test
    void serveStoresWhatOneRunDoesAndCollectsOnTime() throws IOException {
        StandInCrds.install(cluster.api(), QUEUE);
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> pod.name().startsWith("train"), hold);
        cluster.script(pod -> pod.name().startsWith("stays"), Behaviour.hold());
        Cli served = cli.with(
                "SETTLE_STORE",
                Files.createTempDirectory(cluster.kubeconfig().getParent(), "served")
                        .resolve("queue.db"));
        Cli.Running controller = served.start("controller", "serve", "--controllers", "queue", "--port=0", "--collect");
        try {
            scene.create(queue("q", "capability: {cpu: 8}"));
            scene.running(inQueue(job("stays", 1, "cpu: 3"), "q"));
            scene.running(inQueue(job("train", 2, "cpu: 1"), "q"));
            TestCluster.eventually().until(() -> Scene.jobs(served).contains("train running"));
            hold.release();
            TestCluster.eventually().until(() -> Scene.jobs(served).contains("train succeeded"));

            TestCluster.eventually().untilAsserted(() -> {
                cli.run("queue", "sync").exits(0);
                assertThat(rows(served)).isEqualTo(rows(cli));
            });

            scene.create(job("brief", 1, "").withAnnotations(Map.of(Collector.TTL_ANNOTATION, "1")));
            TestCluster.eventually().until(() -> Scene.jobs(served).contains("brief succeeded deleted"));
        } finally {
            controller.interrupt();
        }
    }

    @Test
    void serveTellsWebhooksOfQueuedJobsEvenIfTheyGoAsTheyEnd() {
        cli.run("controller", "install", "--crds-only").exits(0);
        scene.finished("before");
        Cli served = cli.with("SETTLE_STORE", store);
        try (FileServer receiver = new FileServer()) {
            List<String> bodies = new CopyOnWriteArrayList<>();
            String url = receiver.handle("/hook", exchange -> {
                bodies.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
                FileServer.answer(exchange, 200, new byte[0]);
            });
            String webhook =
                    "{apiVersion: executor.testkube.io/v1, kind: Webhook, metadata: {name: hook}, spec: {uri: '" + url
                            + "', events: [start-job, end-job-success, end-job-failed]}}";
            cli.reading(webhook).run("apply", "-f", "-").exits(0);
            Cli.Running controller = served.start("controller", "serve", "--controllers", "queue,webhook", "--port=0");
            try {
                TestCluster.eventually().until(() -> Scene.jobs(served).contains("before succeeded"));
                Behaviour.Hold hold = Behaviour.hold();
                cluster.script(pod -> true, hold);
                KubeObject job = inQueue(job("train", 1, ""), "q");
                scene.create(
                        job.with("spec", job.at("/spec").<ObjectNode>deepCopy().put("ttlSecondsAfterFinished", 0)));
                TestCluster.eventually().until(() -> Scene.jobs(served).contains("train running"));
                hold.release();
                TestCluster.eventually().until(() -> Scene.jobs(served).contains("train succeeded deleted"));
                TestCluster.eventually().until(() -> bodies.size() >= 2);
            } finally {
                controller.interrupt();
            }
            assertThat(bodies).hasSize(2).allMatch(body -> body.contains("train"));
            assertThat(String.join("", bodies)).contains("start-job", "end-job-success");
        }
    }

    private static List<String> rows(Cli cli) {
        return Stream.of("status", "nodes", "jobs", "jobs --tasks")
                .map(report -> {
                    JsonNode document = cli.run((Object[]) ("queue " + report + " --no-sync -o json").split(" ", -1))
                            .exits(0)
                            .json();
                    // These run on with the clock.
                    Stream.of("syncedAt", "runSeconds", "resourceHours")
                            .forEach(field ->
                                    document.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field)));
                    return Json.pretty(document);
                })
                .toList();
    }

    private void sql(String statement) throws IOException, SQLException {
        try (Connection connection = store.connect();
                Statement runner = connection.createStatement()) {
            runner.execute(statement);
        }
    }
}
