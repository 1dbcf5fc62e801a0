package dev.settle.serve;

import static dev.settle.testing.TestCluster.SYSTEM_NAMESPACE;
import static dev.settle.testing.TestCluster.eventually;
import static dev.settle.testing.TestCluster.rule;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InstallIT {
    private static final String IMAGE = "settle.test/settle:1";
    private static final Ref DEPLOYMENT =
            new Kind("apps", "v1", "Deployment", "deployments", true).ref(SYSTEM_NAMESPACE, "settle-controller");
    private static final Ref RECORD = Kind.CONFIG_MAP.ref(SYSTEM_NAMESPACE, "settle");
    private static final Kind ROLE = new Kind("rbac.authorization.k8s.io", "v1", "Role", "roles", true);
    private static final KubeObject SHIM = Shims.of("demo", "http://127.0.0.1:1/never-fetched.tar.gz");

    private final TestCluster cluster = TestCluster.fresh();
    private final Cli cli = Cli.in(cluster.environment());

    private Cli.Running install(String... flags) {
        return cli.start(Stream.concat(Stream.of("controller", "install", "--image", IMAGE), Stream.of(flags))
                .toArray());
    }

    @Test
    void aSecondInstallChangesNothingAndAnyUserCanFindTheImage() {
        assertThat(install("--no-wait").await().exits(0).out()).contains("deployment/settle-controller created");

        assertThat(install("--no-wait").await().exits(0).out().lines()).allMatch(line -> line.endsWith(" unchanged"));

        Path user = cluster.limitedUser(List.of(rule("", "pods", "get")), List.of());
        try (Api api = new Api(Login.connect(Login.Options.of(user)))) {
            assertThat(api.get(RECORD).orElseThrow().text("/data/agentImage")).isEqualTo(IMAGE);
            assertThat(api.get(Kind.LEASE.ref(SYSTEM_NAMESPACE, "settle-leader")))
                    .isEmpty();
        }
    }

    @Test
    void crdsOnlyMakesAPrivilegedNamespaceAndNoController() {
        cli.run("controller", "install", "--crds-only", "--system-namespace", "elsewhere")
                .exits(0);

        assertThat(cluster.get(Kind.NAMESPACE.ref("", "elsewhere")).label("pod-security.kubernetes.io/enforce"))
                .contains("privileged");
        assertThat(cluster.api().list(Source.of(DEPLOYMENT.kind()))).isEmpty();
    }

    @Test
    void theControllersPodMeetsTheRestrictedStandard() {
        install("--no-wait").await().exits(0);
        Map<String, String> restricted = Map.of("pod-security.kubernetes.io/enforce", "restricted");
        cluster.api()
                .patch(
                        Kind.NAMESPACE.ref("", SYSTEM_NAMESPACE),
                        "",
                        Json.object("metadata", Map.of("labels", restricted)));

        KubeObject admitted = cluster.api().apply(podOfDeployment(), true);

        assertThat(admitted.at("/spec/containers/0/securityContext/readOnlyRootFilesystem")
                        .asBoolean())
                .isTrue();
    }

    private KubeObject podOfDeployment() {
        JsonNode template = cluster.get(DEPLOYMENT).at("/spec/template");
        return KubeObject.of(Kind.POD.ref(SYSTEM_NAMESPACE, "replica"), "spec", template.path("spec"))
                .withLabels(Json.strings(template.at("/metadata/labels")))
                .withAnnotations(Json.strings(template.at("/metadata/annotations")));
    }

    private void reportReplicas(int available) {
        Map<String, Integer> status = Map.of(
                "observedGeneration", 1,
                "replicas", 2,
                "updatedReplicas", 2,
                "readyReplicas", available,
                "availableReplicas", available);
        cluster.api().patch(DEPLOYMENT, "status", Json.object("status", status));
    }

    @Test
    void installWaitsForBothReplicas() {
        install("--no-wait").await().exits(0);
        reportReplicas(1);
        install("--timeout", "1ms").await().exits(3);

        Cli.Running waiting = install();
        waiting.awaitSaying("waiting for 2 replicas");
        reportReplicas(2);

        assertThat(waiting.await().exits(0).err()).contains("2 replicas are ready");
    }

    @Test
    void aPodThatCannotStartFailsTheInstallWithItsReason() {
        install("--no-wait").await().exits(0);
        reportReplicas(0);
        cluster.script(pod -> true, Behaviour.waiting("ErrImageNeverPull", "no such image"));
        cluster.api().create(podOfDeployment());

        assertThat(install().await().exits(1).err()).contains("ErrImageNeverPull", "no such image");

        // The old pod is still there when an install of the same image brings what it lacked.
        assertThat(install("--image-pull-secret", "registry", "--timeout", "1ms")
                        .await()
                        .exits(3)
                        .err())
                .contains("waiting for 2 replicas");
    }

    @Test
    void replicasThatAreReadyBetweenCrashesAreNoSuccess() {
        install("--no-wait").await().exits(0);
        reportReplicas(2);
        cluster.simulate(false);
        Ref pod = cluster.api().create(podOfDeployment()).ref();
        reportCrashes(pod, 1, Json.object("running", Map.of()));
        Cli.Running waiting = install();
        waiting.awaitSaying("stays up");

        reportCrashes(pod, 2, Json.object("waiting", Map.of("reason", "CrashLoopBackOff")));
        reportReplicas(1);

        assertThat(waiting.await().exits(1).err()).contains("keeps exiting: out of luck");
    }

    private void reportCrashes(Ref pod, int count, JsonNode state) {
        JsonNode exit = Json.object(
                "exitCode", 4,
                "message", "out of luck",
                "finishedAt", cluster.api().now().plusSeconds(3600));
        JsonNode container = Json.object(
                "name", "controller", "restartCount", count, "state", state, "lastState", Map.of("terminated", exit));
        cluster.api().patch(pod, "status", Json.object("status", Map.of("containerStatuses", List.of(container))));
    }

    @Test
    void aMissingRightIsNamedBeforeAnythingIsChanged() {
        Path user = cluster.limitedUser(List.of(), List.of(rule("", "namespaces,configmaps", "get,create,patch")));

        Cli.Ran ran = cli.with("KUBECONFIG", user)
                .run("controller", "install", "--image", IMAGE)
                .exits(4);

        assertThat(ran.err()).contains("create deployments.apps in namespace settle-system");
        assertThat(cluster.api().get(RECORD)).isEmpty();
    }

    @Test
    void aForeignCrdStopsTheInstallUntilItIsAdoptedWithItsObjects() {
        cli.run("controller", "install", "--crds-only").exits(0);
        KubeObject shim = cluster.api().create(SHIM);
        cluster.api()
                .patch(
                        Kind.CRD.ref("", Shims.KIND.resource()),
                        "",
                        Json.parse("{\"metadata\": {\"labels\": null, \"annotations\": null}}"));

        Cli.Ran refused = install("--no-wait").await();
        Cli.Ran adopted = cli.run("controller", "install", "--adopt");

        assertThat(refused.exits(2).err()).contains("--adopt");
        assertThat(cluster.api().get(DEPLOYMENT)).isEmpty();
        assertThat(adopted.exits(0).out()).contains(Shims.KIND.resource() + " adopted");
        assertThat(adopted.err()).contains("stop the controller");
        assertThat(cluster.get(SHIM.ref()).uid()).isEqualTo(shim.uid());
    }

    @Test
    void narrowingToAnotherNamespaceTakesTheOldRightsAway() {
        String other = cluster.newNamespace();
        install("--no-wait", "--watch-namespace", other).await().exits(0);

        install("--no-wait", "--watch-namespace", cluster.namespace()).await().exits(0);

        assertThat(cluster.api().list(Source.of(ROLE).in(other))).isEmpty();
        Cli controller = cli.with("KUBECONFIG", cluster.kubeconfigFor(SYSTEM_NAMESPACE, "settle-controller"));
        List<JsonNode> arguments = Json.items(cluster.get(DEPLOYMENT).at("/spec/template/spec/containers/0/args"));
        String[] flags = arguments.stream().skip(2).map(JsonNode::asText).toArray(String[]::new);
        Served.start(controller, flags).leading().process().interrupt().exits(0);
        controller.run("controller", "serve").exits(4);
    }

    @Test
    void uninstallRefusesDuringWorkKeepsObjectsAndSaysHowToRemoveThem() {
        install("--no-wait").await().exits(0);
        cluster.label("worker-1", Map.of(Shims.WANTED, "true"));
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        Cli.Running apply = cli.reading(Json.text(SHIM)).start("apply", "-f", "-");
        eventually().until(() -> !cluster.jobsCreated().isEmpty());

        assertThat(cli.run("controller", "uninstall").exits(2).err()).contains("shim/demo", "--force");
        assertThat(cluster.api().get(DEPLOYMENT)).isPresent();
        for (String narrowing : List.of("--controllers=executor", "--watch-namespace=" + cluster.namespace())) {
            install("--no-wait", narrowing).await().exits(0);
            cli.run("controller", "uninstall", "--dry-run").exits(0);
        }
        install("--no-wait", "--controllers=shim,executor").await().exits(0);
        cli.run("controller", "uninstall", "--dry-run").exits(2);
        hold.release(Behaviour.succeed("installed"));
        apply.await().exits(0);

        assertThat(cli.run("controller", "uninstall").exits(0).out())
                .contains("clusterrole/settle-controller deleted", "1 Shim", "kubectl delete crd ")
                .contains("kubectl get shims.runtime.spinkube.dev -o yaml | settle delete -f - --agent-image " + IMAGE);
        assertThat(cluster.api().get(DEPLOYMENT)).isEmpty();
        assertThat(cluster.api().list(Source.of(ROLE).in(SYSTEM_NAMESPACE))).isEmpty();
        assertThat(cli.run("controller", "uninstall").exits(0).err()).contains("No controller is installed");
        cli.reading(Json.text(cluster.get(SHIM.ref())))
                .run("delete", "-f", "-", "--agent-image", IMAGE)
                .exits(0);
    }

    @Test
    void theCiRoleIsEnoughToInstallAndRemoveAShim() {
        cli.run("controller", "install", "--crds-only").exits(0);
        cluster.label("worker-1", Map.of(Shims.WANTED, "true"));
        cluster.script(pod -> true, Behaviour.succeed("installed"));
        String role = cli.run(
                        "controller", "manifests", "--ci-role", "-n", cluster.namespace(), "--controllers", "shim")
                .exits(0)
                .out();
        cli.reading(role).run("apply", "-f", "-").exits(0);

        Cli pipeline = cli.with("KUBECONFIG", cluster.kubeconfigFor(cluster.namespace(), "settle-ci"))
                .reading(Json.text(SHIM));

        pipeline.run("apply", "-f", "-").exits(0);
        pipeline.run("delete", "-f", "-").exits(0);
        assertThat(cluster.jobsCreated()).hasSize(2);
    }
}
