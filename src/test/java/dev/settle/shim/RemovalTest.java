package dev.settle.shim;

import static dev.settle.shim.Shims.URL;
import static dev.settle.shim.Shims.shim;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Outcome;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RemovalTest {
    private static final Ref RUNTIME_CLASS = Kind.RUNTIME_CLASS.ref("", "demo");

    private final Fleet fleet = new Fleet();

    @BeforeEach
    void install() {
        fleet.workers(2).apply(shim(URL));
        fleet.finish();
    }

    @Test
    void aNodeThatStopsMatchingLosesTheShimAndEveryMark() {
        fleet.mark("n02", "wasm", Json.REMOVE);
        fleet.settle();
        assertThat(fleet.label("n02")).isEqualTo("uninstall");
        assertThat(fleet.requestOn("n02").path("operation").asText()).isEqualTo("UNINSTALL");

        assertThat(fleet.finish()).isInstanceOf(Outcome.Settled.class);
        assertThat(fleet.label("n02")).isEmpty();
        assertThat(fleet.node("n02").annotations())
                .isEqualTo(Fleet.worker("n02").annotations());
    }

    @Test
    void aSelectorThatMatchesNothingFailsAndRemovesNothing() {
        assertThat(fleet.apply(shim(URL, "nodeSelector", Map.of("wsam", "true"))))
                .isEqualTo(new Outcome.Failed(
                        "NoNodesMatch", "no node has the labels wsam=true; the shim stays on 2 nodes"));
        assertThat(fleet.running()).isEmpty();
    }

    @Test
    void theFinalizerStaysUntilEveryNodeIsCleared() {
        fleet.delete();
        assertThat(fleet.jobOn("n01").owner()).isEmpty();
        fleet.fail("n01", 1, "read-only file system");

        assertThat(fleet.finish().message()).contains("n01: read-only file system", "deletionPolicy");
        assertThat(fleet.get(Shims.REF).finalizers()).containsExactly("rcm.spinkube.dev/finalizer");
        assertThat(fleet.find(RUNTIME_CLASS)).isPresent();
    }

    @Test
    void uninstallStopsAndNamesThePodsThatUseTheRuntime() {
        fleet.add(KubeObject.of(Kind.RUNTIME_CLASS.ref("", "alias"), "handler", Shims.NAME));
        KubeObject running = pod("api", "alias", "Running");
        pod("done", "demo", "Succeeded");
        pod("plain", "", "Running");

        Outcome outcome = fleet.delete();

        assertThat(outcome).isInstanceOf(Outcome.Blocked.class);
        assertThat(outcome.message()).contains("apps/api;");
        assertThat(fleet.running()).isEmpty();

        fleet.view.without(running.ref());
        assertThat(fleet.finish().reason()).isEqualTo("Uninstalled");
        assertThat(fleet.find(RUNTIME_CLASS)).isEmpty();
    }

    @Test
    void aDeselectedNodeKeepsTheShimWhileAPodThereUsesIt() {
        pod("api", "demo", "Running");
        fleet.mark("n01", "wasm", "false");
        assertThat(fleet.settle().message()).contains("n01 no longer matches", "apps/api");
        assertThat(fleet.label("n01")).isEqualTo("provisioned");
    }

    @Test
    void aHandlerIsNotChangedUnderRunningPods() {
        KubeObject running = pod("api", "demo", "Running");
        assertThat(fleet.apply(shim(URL, "runtimeClass", Json.object("name", "demo", "handler", "next")))
                        .message())
                .contains("apps/api");
        assertThat(fleet.get(RUNTIME_CLASS).text("/handler")).isEqualTo(Shims.NAME);
        assertThat(fleet.running()).isEmpty();

        fleet.view.without(running.ref());
        assertThat(fleet.finish()).isInstanceOf(Outcome.Settled.class);
    }

    @Test
    void aRemovalWhoseJobWasNeverMadeLooksForPodsAgain() {
        fleet.mark("n01", "wasm", "false");
        fleet.settle();
        fleet.view.without(fleet.jobOn("n01").ref());
        pod("api", "demo", "Running");

        assertThat(fleet.settle().message()).contains("apps/api");
        assertThat(fleet.running()).isEmpty();
    }

    @Test
    void orphanLeavesNodesAndRuntimeClassForTheNextShim() {
        pod("api", "demo", "Running");
        fleet.apply(shim(URL, "deletionPolicy", "Orphan"));
        assertThat(fleet.delete().reason()).isEqualTo("Uninstalled");
        assertThat(fleet.get(RUNTIME_CLASS).owner()).isEmpty();

        fleet.view.without(Shims.REF);
        assertThat(fleet.apply(shim(URL))).isInstanceOf(Outcome.Settled.class);
        assertThat(fleet.get(RUNTIME_CLASS).isOwnedBy(fleet.get(Shims.REF))).isTrue();
        assertThat(fleet.jobsCreated).hasSize(2);
    }

    @Test
    void aShimThatIsMadeAndDeletedAgainRunsNewJobs() {
        fleet.delete();
        fleet.finish();
        fleet.view.without(Shims.REF);
        fleet.apply(shim(URL));
        fleet.finish();
        fleet.delete();
        assertThat(fleet.running()).containsExactly("n01", "n02");
    }

    private KubeObject pod(String name, String runtimeClass, String phase) {
        return fleet.add(KubeObject.of(
                Kind.POD.ref("apps", name),
                "spec",
                Json.object("nodeName", "n01", "runtimeClassName", runtimeClass),
                "status",
                Json.object("phase", phase)));
    }
}
