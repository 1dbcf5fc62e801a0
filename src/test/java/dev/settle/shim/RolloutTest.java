package dev.settle.shim;

import static dev.settle.shim.Shims.NAME;
import static dev.settle.shim.Shims.URL;
import static dev.settle.shim.Shims.rolling;
import static dev.settle.shim.Shims.shim;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.job.NodeLock;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.testing.TableView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutTest {
    private final Fleet fleet = new Fleet();

    @Test
    void theFinalizerComesBeforeAnyNodeIsTouched() {
        fleet.workers(1).add(shim(URL));
        assertThat(fleet.step(Shims.REF).changes()).map(Change::describe).containsExactly("update shim/demo-v2");
    }

    @Test
    void aNodeIsProvisionedOnlyOnceItsJobIsComplete() {
        assertThat(fleet.workers(2).apply(shim(URL))).isInstanceOf(Outcome.Working.class);
        assertThat(fleet.label("n01")).isEqualTo("pending");
        assertThat(fleet.node("n01").annotation(NodeLock.KEY)).isPresent();

        fleet.pod(fleet.jobOn("n01"), "Succeeded", Json.object("terminated", Json.object("exitCode", 0)));
        fleet.complete("n02");
        fleet.settle();

        assertThat(List.of(fleet.label("n01"), fleet.label("n02"))).containsExactly("pending", "provisioned");
        assertThat(fleet.node("n02").annotation(NodeLock.KEY)).isEmpty();
        assertThat(fleet.step(Shims.REF).status()).isEqualTo(new ShimStatus(2, 1, 1, 0, TableView.START, null));
    }

    @ParameterizedTest
    @CsvSource({"2, 2", "0, 1", "30%, 3", "5%, 1", "100%, 10"})
    void rollingNeverExceedsMaxUpdate(String maxUpdate, int atOnce) {
        fleet.workers(10)
                .apply(shim(
                        URL,
                        "rolloutStrategy",
                        rolling(maxUpdate.endsWith("%") ? maxUpdate : Integer.valueOf(maxUpdate))));
        for (int left = 10; left > 0; left--) {
            assertThat(fleet.running()).hasSize(Math.min(atOnce, left));
            fleet.complete(fleet.running().get(0));
            fleet.settle();
        }
        assertThat(fleet.settle()).isEqualTo(new Outcome.Settled("Provisioned", "10 of 10 nodes provisioned"));
    }

    @Test
    void rollingHaltsAtTheFirstFailureAndARetryStartsWithThatNode() {
        fleet.workers(4).apply(shim(URL, "rolloutStrategy", rolling(2)));
        fleet.fail("n02", 1, "the digest is wrong");
        assertThat(fleet.settle()).isInstanceOf(Outcome.Working.class);

        Outcome outcome = fleet.finish();

        assertThat(outcome).isInstanceOf(Outcome.Failed.class);
        assertThat(outcome.message()).contains("n02: the digest is wrong", "2 not started");
        assertThat(fleet.jobsCreated).hasSize(2);

        fleet.patch(Shims.REF, Json.object("metadata", Json.object("annotations", Map.of(Requests.RETRY, "1"))));
        fleet.settle();
        assertThat(fleet.running()).containsExactly("n02", "n03");
        assertThat(fleet.finish()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aHaltOutlivesTheNodeThatCausedIt() {
        fleet.workers(3).apply(shim(URL, "rolloutStrategy", rolling(1)));
        fleet.fail("n01", 1, "containerd did not come back");
        fleet.settle();
        fleet.view.without(fleet.node("n01").ref());

        assertThat(fleet.settle().message()).contains("halted by a failure on n01");
        fleet.apply(shim(URL + "2", "rolloutStrategy", rolling(1)));
        assertThat(fleet.running()).containsExactly("n02");
    }

    @Test
    void aNodeStaysSchedulableThroughAnUpgradeAndItsRollback() {
        fleet.workers(1).apply(shim(URL));
        fleet.finish();
        assertThat(fleet.apply(shim(URL + "2"))).isInstanceOf(Outcome.Working.class);
        assertThat(fleet.label("n01")).isEqualTo("provisioned");

        fleet.fail("n01", 1, "the digest is wrong");
        assertThat(fleet.settle().message()).contains("0 of 1 node", "n01: the digest is wrong");
        assertThat(fleet.label("n01")).isEqualTo("provisioned");

        fleet.patch(Shims.REF, Json.object("metadata", Json.object("annotations", Map.of(Requests.RETRY, "1"))));
        fleet.settle();
        assertThat(fleet.running()).containsExactly("n01");
    }

    @Test
    void aLabelFromAnAutoscalersTemplateIsNotBelieved() {
        fleet.workers(1).apply(shim(URL));
        fleet.finish();
        KubeObject joined = fleet.add(Fleet.worker("new").withLabels(Map.of(NAME, "provisioned")));
        fleet.view.with(joined.withMetadata("creationTimestamp", TableView.START.plusSeconds(60)));
        fleet.settle();
        assertThat(fleet.running()).containsExactly("new");
    }

    @Test
    void nodesThatRunOnlyEtcdGoOneAtATime() {
        List.of("e1", "e2")
                .forEach(name ->
                        fleet.add(Fleet.worker(name).withLabels(Map.of("node-role.kubernetes.io/etcd", "true"))));
        fleet.apply(shim(URL));
        assertThat(fleet.running()).containsExactly("e1");
    }

    @Test
    void aConflictThatArisesMidwayLeavesNothingHeld() {
        fleet.add(Fleet.controlPlane("cp1"));
        fleet.apply(shim(URL));
        fleet.add(KubeObject.of(Kind.RUNTIME_CLASS.ref("", "demo"), "handler", "runc"));

        assertThat(fleet.finish().reason()).isEqualTo("Conflict");
        assertThat(fleet.find(Kind.LEASE.ref("settle-system", "settle-control-plane")))
                .isEmpty();
    }

    @Test
    void recreateFinishesTheOtherNodes() {
        fleet.workers(3).apply(shim(URL));
        fleet.fail("n01", 1, "no space left");
        assertThat(fleet.finish().message()).contains("2 of 3 nodes provisioned", "n01: no space left");
    }

    @Test
    void aKilledInstallerIsRunAgainButNotForEver() {
        fleet.workers(1).apply(shim(URL));
        for (int attempt = 1; attempt <= JobReconciler.ATTEMPTS; attempt++) {
            assertThat(fleet.label("n01")).isEqualTo("pending");
            fleet.fail("n01", 137, "");
            fleet.settle();
        }
        assertThat(fleet.jobsCreated).hasSize(3);
        assertThat(fleet.settle().message()).contains("after 3 attempts", "code 137");
    }

    @Test
    void aJobThatCannotStartIsDeletedBeforeTheNodeIsUnlocked() {
        fleet.workers(1).apply(shim(URL));
        KubeObject job = fleet.jobOn("n01");
        fleet.pod(
                job,
                "Pending",
                Json.object("waiting", Json.object("reason", "InvalidImageName", "message", "bad name")));

        assertThat(fleet.settle().message()).contains("InvalidImageName");
        assertThat(fleet.find(job.ref())).isEmpty();
        assertThat(fleet.node("n01").annotation(NodeLock.KEY)).isEmpty();
    }

    @Test
    void pendingWithoutAJobIsRepairedAndARefusedJobFailsItsNode() {
        fleet.workers(1).apply(shim(URL));
        KubeObject job = fleet.jobOn("n01");
        fleet.view.without(job.ref());
        fleet.settle();
        assertThat(fleet.jobOn("n01").name()).isEqualTo(job.name());

        fleet.view.without(job.ref()).refusing(job.ref(), "exceeded quota");
        assertThat(fleet.settle().message()).contains("n01: its Job was refused: exceeded quota");
    }

    @Test
    void aJobOfAnotherShimProvesNothing() {
        fleet.workers(1).apply(shim(URL));
        KubeObject job = fleet.jobOn("n01");
        fleet.complete("n01");
        fleet.view.with(fleet.get(job.ref()).withAnnotations(Map.of("settle.dev/shim-uid", "other")));
        assertThat(fleet.step(Shims.REF).changes()).map(Change::describe).containsExactly("create " + job);
    }

    @Test
    void aChangedUrlDigestOrOptionUpgradesEveryNodeAndOtherChangesDoNot() {
        fleet.workers(2).apply(shim(URL));
        fleet.finish();
        fleet.apply(shim(URL, "rolloutStrategy", rolling(5), "ttlSecondsAfterFinished", 60));
        assertThat(fleet.running()).isEmpty();

        JsonNode pinned = Json.object("anonHttp", Json.object("location", URL, "sha256", "a".repeat(64)));
        for (KubeObject changed : List.of(
                shim(URL + "2"),
                shim(URL),
                shim(URL, "fetchStrategy", pinned),
                shim(URL, "containerdRuntimeOptions", Map.of("A", "1")))) {
            fleet.apply(changed);
            assertThat(fleet.running()).hasSize(2);
            assertThat(fleet.finish()).isInstanceOf(Outcome.Settled.class);
        }
    }

    @Test
    void aSpecThatChangesDuringAJobIsInstalledAfterIt() {
        fleet.workers(1).apply(shim(URL));
        fleet.apply(shim(URL + "2"));
        assertThat(fleet.jobsCreated).hasSize(1);
        fleet.complete("n01");
        fleet.settle();
        assertThat(fleet.requestOn("n01").path("url").asText()).isEqualTo(URL + "2");
    }

    @Test
    void aReplacedNodeGetsAFreshJobAndADeletedOneIsForgotten() {
        fleet.workers(2).apply(shim(URL));
        fleet.view.without(fleet.node("n02").ref());
        fleet.finish();
        fleet.add(Fleet.worker("n01"));
        fleet.settle();
        assertThat(fleet.running()).containsExactly("n01");
        assertThat(fleet.finish().message()).isEqualTo("1 of 1 node provisioned");
    }

    @Test
    void longNodeNamesGiveDistinctValidJobs() {
        fleet.add(Fleet.worker("a".repeat(63) + ".one"));
        fleet.add(Fleet.worker("a".repeat(63) + ".two"));
        fleet.apply(shim(URL));
        assertThat(fleet.jobsCreated)
                .map(KubeObject::name)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(Names::isDnsLabel);
    }

    @Test
    void eachArchitectureGetsItsArchiveAndAnUncoveredOneFailsAlone() {
        Map.of("x", "AMD64", "arm", "arm64", "z", "s390x").forEach((name, arch) -> {
            fleet.add(Fleet.worker(name));
            fleet.patch(
                    fleet.node(name).ref(),
                    Json.object("status", Json.object("nodeInfo", Json.object("architecture", arch))));
        });
        fleet.apply(shim(
                URL,
                "fetchStrategy",
                Json.object(
                        "anonHttp", Json.object("location", URL),
                        "platforms",
                                List.of(
                                        Json.object(
                                                "os", "linux",
                                                "arch", "x86_64",
                                                "location", URL + "/a%2Fx",
                                                "sha256", "A".repeat(64)),
                                        Json.object("os", "linux", "arch", "aarch64", "location", URL + "/arm")))));

        assertThat(fleet.requestOn("x").path("url").asText()).isEqualTo(URL + "/a%2Fx");
        assertThat(fleet.requestOn("x").path("sha256").asText()).isEqualTo("a".repeat(64));
        assertThat(fleet.requestOn("arm").path("url").asText()).isEqualTo(URL + "/arm");
        assertThat(fleet.finish().message()).contains("z: spec.fetchStrategy.platforms has no archive for linux/s390x");
        assertThat(fleet.label("z")).isEmpty();
    }

    @Test
    void aLabelThatMeansSomethingElseIsNotOverwritten() {
        fleet.workers(1).mark("n01", NAME, "gold");
        assertThat(fleet.apply(shim(URL)).message()).contains("demo-v2=gold");
        assertThat(fleet.label("n01")).isEqualTo("gold");
    }

    @Test
    void aNodeThatIsNotReadyIsLeftUntilItIs() {
        fleet.workers(2);
        setReady("n01", "Unknown");
        fleet.apply(shim(URL));
        assertThat(fleet.finish())
                .isEqualTo(new Outcome.Blocked("NodesWaiting", "1 of 2 nodes provisioned; n01 is not Ready"));
        setReady("n01", "True");
        assertThat(fleet.finish()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void controlPlaneNodesGoOneAtATimeEvenAcrossShims() {
        fleet.add(Fleet.controlPlane("cp1"));
        fleet.add(Fleet.controlPlane("cp2"));
        fleet.workers(1).apply(shim(URL));
        assertThat(fleet.running()).containsExactly("cp1", "n01");

        KubeObject other = otherShim();
        assertThat(fleet.apply(other).message()).contains("is being changed by shim/demo-v2");
        assertThat(fleet.running()).containsExactly("cp1", "n01");

        fleet.finish();
        fleet.settle(other.ref());
        assertThat(fleet.running()).containsExactly("cp1", "n01");
    }

    @Test
    void theControlPlaneIsLeftAloneAfterAFailureThereOrWhileOneOfItsNodesIsDown() {
        fleet.add(Fleet.controlPlane("cp1"));
        fleet.add(Fleet.controlPlane("cp2"));
        setReady("cp2", "False");
        assertThat(fleet.apply(shim(URL)).message()).contains("cp1 is left alone");

        setReady("cp2", "True");
        fleet.settle();
        fleet.fail("cp1", 1, "rolled back");
        assertThat(fleet.settle()).isInstanceOf(Outcome.Failed.class);
        assertThat(fleet.jobsCreated).hasSize(1);
        assertThat(fleet.find(Kind.LEASE.ref("settle-system", "settle-control-plane")))
                .isEmpty();
    }

    @Test
    void aLockWhoseHolderIsGoneIsTakenOver() {
        KubeObject other = otherShim();
        fleet.workers(1).apply(other);
        fleet.complete("n01");
        fleet.apply(shim(URL));
        assertThat(fleet.running()).isEmpty();

        fleet.view.without(other.ref());
        fleet.settle();
        assertThat(fleet.running()).containsExactly("n01");
    }

    @Test
    void theStartupTaintGoesOnlyOnSuccess() {
        List<JsonNode> taints = List.of(
                Json.object("key", "new", "effect", "NoSchedule"), Json.object("key", "gpu", "effect", "NoExecute"));
        List.of("good", "bad")
                .forEach(name -> fleet.add(Fleet.worker(name).with("spec", Json.object("taints", taints))));
        fleet.apply(shim(URL, "startupTaint", "new", "imagePullSecrets", List.of(Map.of("name", "registry"))));
        assertThat(fleet.jobOn("bad").text("/spec/template/spec/tolerations/0/operator"))
                .isEqualTo("Exists");
        assertThat(fleet.jobOn("bad").text("/spec/template/spec/imagePullSecrets/0/name"))
                .isEqualTo("registry");
        fleet.fail("bad", 1, "no");
        fleet.finish();

        assertThat(fleet.node("good").at("/spec/taints")).containsExactly(taints.get(1));
        assertThat(fleet.node("bad").at("/spec/taints")).hasSize(2);
    }

    @Test
    void nodesThatUpstreamProvisionedAreAdoptedWithNoJobUntilAskedOrUpgraded() {
        fleet.workers(3);
        fleet.mark("n01", NAME, "provisioned");
        fleet.mark("n02", NAME, "pending");
        fleet.apply(shim(URL));
        assertThat(fleet.running()).containsExactly("n02", "n03");
        assertThat(fleet.finish().message()).isEqualTo("3 of 3 nodes provisioned, 1 adopted by label");

        fleet.patch(Shims.REF, Json.object("metadata", Json.object("annotations", Map.of(Requests.RETRY, "check"))));
        fleet.settle();
        assertThat(fleet.running()).containsExactly("n01");
    }

    @Test
    void upstreamsLabelIsNotBelievedForAHandlerThatItNeverRegistered() {
        fleet.workers(1).mark("n01", NAME, "provisioned");
        fleet.apply(shim(URL, "runtimeClass", Json.object("name", "demo", "handler", "spin")));
        assertThat(fleet.requestOn("n01").path("handler").asText()).isEqualTo("spin");
    }

    @Test
    void theYoungerOfTwoShimsWithOneHandlerOrOneNameIsRefused() {
        fleet.workers(1).apply(shim(URL));
        fleet.finish();
        KubeObject sameHandler = KubeObject.of(
                ShimApi.SPINKUBE.kind().ref("", "twin"), "spec", shim(URL).at("/spec"));
        KubeObject sameName = KubeObject.of(
                ShimApi.KWASM.kind().ref("", NAME), "spec", otherShim().at("/spec"));

        assertThat(fleet.apply(sameHandler).message()).contains("already uses the handler demo-v2 on n01");
        assertThat(fleet.apply(sameName).message()).contains("also in runtime.spinkube.dev");
        assertThat(fleet.settle()).isInstanceOf(Outcome.Settled.class);
        assertThat(fleet.jobsCreated).hasSize(1);
    }

    private static KubeObject otherShim() {
        return KubeObject.of(
                ShimApi.SPINKUBE.kind().ref("", "other"),
                "spec",
                shim(URL, "runtimeClass", Json.object("name", "other", "handler", "other"))
                        .at("/spec"));
    }

    private void setReady(String node, String status) {
        fleet.patch(
                fleet.node(node).ref(),
                Json.object(
                        "status", Json.object("conditions", List.of(Json.object("type", "Ready", "status", status)))));
    }
}
