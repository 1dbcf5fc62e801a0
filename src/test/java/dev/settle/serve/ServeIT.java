package dev.settle.serve;

import static dev.settle.testing.TestCluster.SYSTEM_NAMESPACE;
import static dev.settle.testing.TestCluster.eventually;
import static dev.settle.testing.TestCluster.rule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.sandbox.sim.Simulation;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServeIT {
    private static final Ref LEADER = Kind.LEASE.ref(SYSTEM_NAMESPACE, "settle-leader");
    private static final KubeObject SHIM = Shims.of("demo", "http://127.0.0.1:1/never-fetched.tar.gz");

    private final TestCluster cluster = TestCluster.fresh();
    private final Cli admin = Cli.in(cluster.environment());
    private final List<Served> running = new ArrayList<>();

    @BeforeEach
    void install() {
        admin.run("controller", "install", "--image", "settle.test/settle:recorded", "--no-wait")
                .exits(0);
        List.of("worker-1", "worker-2").forEach(node -> cluster.label(node, Map.of(Shims.WANTED, "true")));
        cluster.script(pod -> true, Behaviour.succeed("installed"));
    }

    @AfterEach
    void stopCleanly() {
        running.forEach(served -> served.process().interrupt().exits(0));
    }

    private Served serve(Cli cli, String... flags) {
        Served served = Served.start(cli, flags);
        running.add(served);
        return served;
    }

    /** With the rights of the installed Deployment. */
    private Cli controller() {
        return admin.with("KUBECONFIG", cluster.kubeconfigFor(SYSTEM_NAMESPACE, "settle-controller"));
    }

    private void awaitReady(int nodes) {
        cluster.awaitObject(
                SHIM.ref(),
                shim -> shim.is("Ready") && shim.at("/status/nodesReady").asInt() == nodes);
    }

    private List<String> nodesOfJobs() {
        return cluster.jobsCreated().stream()
                .map(job -> job.text("/spec/template/spec/nodeName"))
                .toList();
    }

    /** Starts a rollout, and keeps it at its second node. */
    private Behaviour.Hold halfWay() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(TestCluster.onNode("worker-2"), hold);
        cluster.api().create(SHIM);
        eventually().until(this::nodesOfJobs, nodes -> nodes.size() == 2);
        return hold;
    }

    private void awaitRenewals(Ref lease, int count) {
        for (int i = 0; i < count; i++) {
            String version = cluster.get(lease).resourceVersion();
            cluster.awaitObject(lease, now -> !now.resourceVersion().equals(version));
        }
    }

    @Test
    void underItsOwnRightsItRollsOutFollowsNodesAndThenWritesOnlyItsLease() throws IOException {
        KubeObject malformed = cluster.api().create(Shims.of("malformed", "not a url"));
        Served served = serve(controller()).leading();
        cluster.api().create(SHIM);
        awaitReady(2);
        cluster.label("control-plane", Map.of(Shims.WANTED, "true"));
        awaitReady(3);

        assertThat(cluster.awaitObject(malformed.ref(), shim -> shim.is("Stalled"))
                        .condition("Ready")
                        .orElseThrow()
                        .reason())
                .isEqualTo("Invalid");
        assertThat(nodesOfJobs()).containsExactly("worker-1", "worker-2", "control-plane");
        served.awaitSaying("\"name\":\"demo\",\"result\":\"settled\"");
        assertThat(served.log()).noneMatch(line -> line.path("level").asText().equals("error"));
        assertThat(served.address()).startsWith("127.0.0.1:");
        assertThat(served.get("/metrics").body())
                .contains(
                        "settle_leader 1.0",
                        "settle_queue_depth",
                        "settle_objects{kind=\"Shim\",result=\"failed\"} 1.0")
                .containsPattern("settle_reconciles_total\\{kind=\"Shim\",result=\"working\"} [1-9]")
                .containsPattern("settle_reconcile_duration_seconds_count\\{kind=\"Shim\"} [1-9]");

        eventually()
                .until(() -> cluster.api()
                                .list(Source.of(Kind.LEASE).in(SYSTEM_NAMESPACE))
                                .size()
                        == 1);
        List<String> idle = versions();
        awaitRenewals(LEADER, 3);
        assertThat(versions()).isEqualTo(idle);
    }

    private List<String> versions() {
        return Stream.of(Shims.KIND, Kind.NODE, Kind.JOB, Kind.RUNTIME_CLASS)
                .flatMap(kind -> cluster.api().list(Source.of(kind)).stream())
                .map(object -> object + "@" + object.resourceVersion())
                .toList();
    }

    @Test
    void aStandbyIsReadyAndFinishesWhatAStoppedLeaderBegan() throws IOException {
        Served leader = serve(controller()).leading();
        Served standby = serve(controller()).awaitSaying("standing by: " + leader.identity());
        Behaviour.Hold hold = halfWay();
        assertThat(standby.get("/readyz").status()).isEqualTo(200);
        assertThat(standby.get("/metrics").body()).contains("settle_leader 0.0");

        leader.process().interrupt().exits(0);
        hold.release(Behaviour.succeed("installed"));

        awaitReady(2);
        assertThat(nodesOfJobs()).containsExactly("worker-1", "worker-2");
        standby.process().interrupt().exits(0);
        assertThat(cluster.api().list(Source.of(Kind.LEASE).in(SYSTEM_NAMESPACE)))
                .isEmpty();
    }

    @Test
    void aLeaderThatLosesItsLeaseWritesNothingUntilTheNewHolderIsDead() {
        Served served = serve(controller()).leading();
        cluster.api()
                .patch(
                        LEADER,
                        "",
                        Json.object("spec", Map.of("holderIdentity", "rival", "leaseDurationSeconds", 3600)));
        served.awaitSaying("standing by: rival");

        String created = cluster.api().create(SHIM).resourceVersion();
        // A controller that works elsewhere serves as the clock.
        serve(admin, "-n", cluster.namespace()).leading();
        awaitRenewals(Kind.LEASE.ref(cluster.namespace(), LEADER.name()), 2);
        assertThat(cluster.get(SHIM.ref()).resourceVersion()).isEqualTo(created);

        cluster.api().patch(LEADER, "", Json.object("spec", Map.of("leaseDurationSeconds", 1)));
        awaitReady(2);
    }

    @Test
    void itRidesOutAnOutageAliveButNotReady() throws IOException {
        Served served = serve(controller()).leading();
        Behaviour.Hold hold = halfWay();

        cluster.stopApiServer();
        eventually().until(() -> served.get("/readyz").status() == 503);
        assertThat(served.get("/healthz").status()).isEqualTo(200);
        assertThat(served.get("/metrics").body()).contains("settle_leader 0.0");
        cluster.startApiServer();
        hold.release(Behaviour.succeed("installed"));

        awaitReady(2);
        assertThat(nodesOfJobs()).containsExactly("worker-1", "worker-2");
        assertThat(served.get("/readyz").status()).isEqualTo(200);
    }

    @Test
    void aKindIsPickedUpWhenItsCrdArrives() {
        KubeObject crd = cluster.get(Kind.CRD.ref("", Shims.KIND.resource()));
        cluster.api().delete(crd, false);
        cluster.awaitGone(crd.ref());
        serve(admin, "--controllers", "shim")
                .awaitSaying("waiting for this CRD")
                .leading();

        admin.run("controller", "install", "--crds-only").exits(0);
        cluster.api().create(SHIM);

        awaitReady(2);
    }

    @Test
    void aOneShotWithoutRightsFollowsTheController() {
        Served served = serve(controller()).leading();
        Path user = cluster.limitedUser(
                List.of(), List.of(rule(Shims.KIND.group(), "shims", "get,list,watch,create,patch")));

        Cli.Ran ran = admin.with("KUBECONFIG", user)
                .reading(Json.text(SHIM))
                .run("apply", "-f", "-")
                .exits(0);

        assertThat(ran.err()).contains(served.identity());
        assertThat(cluster.get(SHIM.ref()).at("/status/nodesReady").asInt()).isEqualTo(2);
    }

    @Test
    void inAClusterMetricsNeedATokenThatRbacAllows() throws IOException {
        Served served =
                serve(controller().with("KUBERNETES_SERVICE_HOST", "127.0.0.1")).leading();
        String scraper = token(List.of("settle"));

        assertThat(served.get("/healthz").status()).isEqualTo(200);
        assertThat(served.get("/metrics").status()).isEqualTo(401);
        assertThat(served.get("/metrics", "made-up").status()).isEqualTo(401);
        assertThat(served.get("/metrics", token(List.of("another-service"))).status())
                .isEqualTo(401);
        assertThat(served.get("/metrics", scraper).status()).isEqualTo(403);

        String rbac = "rbac.authorization.k8s.io";
        cluster.api()
                .create(KubeObject.of(
                        new Kind(rbac, "v1", "ClusterRoleBinding", "clusterrolebindings", false).ref("", "scraper"),
                        "roleRef",
                        Map.of("apiGroup", rbac, "kind", "ClusterRole", "name", "settle-metrics-reader"),
                        "subjects",
                        List.of(Map.of(
                                "kind", "ServiceAccount", "namespace", cluster.namespace(), "name", "default"))));
        eventually().until(() -> served.get("/metrics", scraper).body().contains("settle_leader"));
        assertThat(served.get("/metrics", token(List.of())).status()).isEqualTo(200);
        assertThat(served.process().err().toString()).doesNotContain(scraper);
    }

    private String token(List<String> audiences) {
        Ref account = Simulation.SERVICE_ACCOUNT.ref(cluster.namespace(), "default");
        return cluster.api()
                .send("POST", account, "token", Json.object("spec", Map.of("audiences", audiences)))
                .at("/status/token")
                .asText();
    }

    @Test
    void missingRightsAreNamedAtTheStart() {
        Path user = cluster.limitedUser(List.of(rule("", "pods", "get")), List.of());

        Cli.Ran ran = admin.with("KUBECONFIG", user)
                .run("controller", "serve", "--controllers", "shim")
                .exits(4);

        assertThat(ran.err()).contains("patch nodes", "create jobs.batch in namespace settle-system");
    }
}
