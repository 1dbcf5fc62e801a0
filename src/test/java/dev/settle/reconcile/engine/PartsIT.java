package dev.settle.reconcile.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Caches;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Definition.NoStatus;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The engine with a feature of two small kinds: a whole that waits for its one part. */
class PartsIT {
    private static final Kind WHOLE = new Kind("engine.test", "v1", "Whole", "wholes", true);
    private static final Kind PART = new Kind("engine.test", "v1", "Part", "parts", true);

    private final TestCluster cluster = TestCluster.fresh();

    private record Decides(Definition definition, BiFunction<KubeObject, View, Step> decision) implements Reconciler {
        @Override
        public Step reconcile(KubeObject object, View view) {
            return decision.apply(object, view);
        }
    }

    private record Toy(String name, List<Reconciler> reconcilers, List<Permission> permissions) implements Feature {}

    @Test
    void aPartIsDrivenWithItsOwner() {
        assertThat(run((part, view) -> Step.settled("Done", "")).outcome().reason())
                .isEqualTo("Assembled");
    }

    @Test
    void aFaultInAPartEndsTheRunInsteadOfHangingIt() {
        Report report = run((part, view) -> {
            throw new IllegalStateException("a bug");
        });
        assertThat(report.state()).isEqualTo(Report.State.FAULT);
        assertThat(report.outcome().message()).contains("part/one", "a bug");
    }

    @Test
    void aChangeThatTheServerRefusesFailsTheWorkWithItsCause() {
        KubeObject invalid = KubeObject.of(Kind.CONFIG_MAP.ref(cluster.namespace(), "Not_A_Name"));
        Report report = run((part, view) -> Step.working("Creating", "").doing(Change.create(invalid)));
        assertThat(report.outcome().message()).contains("configmap/Not_A_Name was refused");
    }

    @Test
    void anObjectThatEtcdCannotHoldIsRefusedAndNotTriedForEver() {
        KubeObject huge = KubeObject.of(WHOLE.ref(cluster.namespace(), "huge"), "spec", Json.object())
                .withMetadata(
                        "finalizers",
                        IntStream.range(0, 50_000)
                                .mapToObj(i -> "engine.test/a-rather-long-name-" + i)
                                .toList());
        Report report = run((part, view) -> Step.working("Creating", "").doing(Change.create(huge)));
        assertThat(report.outcome().message()).contains("whole/huge was refused", "large");
    }

    private Report run(BiFunction<KubeObject, View, Step> part) {
        List<Reconciler> reconcilers = List.of(
                new Decides(Definition.of(WHOLE, NoStatus.class, NoStatus.class), PartsIT::assemble),
                new Decides(Definition.of(PART, NoStatus.class, NoStatus.class, Definition.Trait.PART), part));
        Crds.ensure(
                cluster.api(), reconcilers.stream().map(Reconciler::definition).toList(), false);
        KubeObject whole =
                cluster.api().create(KubeObject.of(WHOLE.ref(cluster.namespace(), "one"), "spec", Json.object()));
        Settings settings = Settings.of(TestCluster.SYSTEM_NAMESPACE, Optional.empty());
        return new OneShot(
                        cluster.api(),
                        List.of(new Toy("toy", reconcilers, List.of())),
                        settings,
                        "test",
                        (report, took) -> {},
                        new CompletableFuture<>())
                .drive(List.of(whole), new Caches(cluster.api(), true), Duration.ofMinutes(2), root -> {})
                .reports()
                .get(0);
    }

    private static Step assemble(KubeObject whole, View view) {
        List<KubeObject> parts = view.ownedBy(Source.of(PART).in(whole.namespace()), whole);
        if (parts.isEmpty()) {
            return Step.working("Starting", "")
                    .doing(Change.create(KubeObject.of(PART.ref(whole.namespace(), "one"), "spec", Json.object())
                            .ownedBy(whole)));
        }
        return Status.current(parts.get(0))
                .filter(Status::isOver)
                .map(end -> Step.settled("Assembled", end.message()))
                .orElseGet(() -> Step.working("Waiting", ""));
    }
}
