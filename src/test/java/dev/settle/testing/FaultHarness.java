package dev.settle.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cli.Features;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.job.NodeLock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs a command once cleanly, and once under each {@link Fault}, on the real API server. Every run must end with the
 * same exit code and state, have created the same Jobs, and leave statuses that keep the {@link StatusRules}.
 */
public final class FaultHarness {
    private static final int MOST_CRASHES = 200;

    /** Made anew for each run, on a fresh cluster. */
    public interface Scenario {
        /** Sets the scene, and returns the command line. Running that again must carry on the same work. */
        List<Object> prepare(TestCluster cluster) throws Exception;

        /** What else must be the same at the end, such as files or rows. Assertions may go here too. */
        default Object endState(TestCluster cluster) throws Exception {
            return "";
        }
    }

    private record End(int exit, List<String> objects, List<String> jobsCreated, Object own) {}

    private final Supplier<Scenario> scenarios;
    private End clean;

    private FaultHarness(Supplier<Scenario> scenarios) {
        this.scenarios = scenarios;
    }

    /** Return this from a {@code @TestFactory}. */
    public static Stream<DynamicTest> check(int expectedExit, Supplier<Scenario> scenarios) {
        return check(expectedExit, List.of(Fault.values()), scenarios);
    }

    /** For a command that some faults cannot reach, such as one that watches nothing. The list starts with NONE. */
    public static Stream<DynamicTest> check(int expectedExit, List<Fault> faults, Supplier<Scenario> scenarios) {
        FaultHarness harness = new FaultHarness(scenarios);
        return faults.stream()
                .map(fault -> DynamicTest.dynamicTest(fault.name(), () -> harness.compare(fault, expectedExit)));
    }

    private void compare(Fault fault, int expectedExit) throws Exception {
        End end = run(fault, expectedExit);
        if (fault == Fault.NONE) {
            clean = end;
        } else {
            assertThat(end).usingRecursiveComparison().isEqualTo(clean);
        }
    }

    private End run(Fault fault, int expectedExit) throws Exception {
        TestCluster cluster = TestCluster.fresh();
        Cli.in(cluster.environment())
                .run("controller", "install", "--crds-only")
                .exits(0);
        Scenario scenario = scenarios.get();
        Object[] command = scenario.prepare(cluster).toArray();
        Set<String> crashPoints = ConcurrentHashMap.newKeySet();
        int injected = 0;
        for (int crashes = 0; crashes < MOST_CRASHES; crashes++) {
            try (FaultyProxy proxy = new FaultyProxy(cluster.api().connection(), fault, crashPoints)) {
                Cli.Running running = proxy.cli(cluster).start(command);
                CompletableFuture.anyOf(running.exit(), proxy.crashed()).get(3, TimeUnit.MINUTES);
                injected += proxy.injected();
                if (!proxy.crashed().isDone()) {
                    int exit = running.await().exits(expectedExit).exit();
                    assertThat(injected > 0).as("faults were injected").isEqualTo(fault != Fault.NONE);
                    return new End(exit, describe(cluster), jobsCreated(cluster), scenario.endState(cluster));
                }
                running.signal().send();
            }
            // The next process would take them over by itself, but only after their time.
            cluster.api()
                    .list(Source.of(Kind.LEASE).managed())
                    .forEach(lease -> cluster.api().delete(lease, false));
        }
        throw new AssertionError("no end after " + MOST_CRASHES + " crashes");
    }

    private static List<String> describe(TestCluster cluster) {
        List<String> lines = new ArrayList<>();
        Features.reconcilers().stream()
                .flatMap(reconciler ->
                        cluster.api().list(Source.of(reconciler.definition().kind())).stream())
                .forEach(object -> {
                    object.condition("Ready").ifPresent(any -> StatusRules.check(object));
                    lines.add(plain(object)
                            + object.finalizers()
                            + object.condition("Ready")
                                    .map(ready -> ready.status() + " " + ready.reason())
                                    .orElse("untouched"));
                });
        for (KubeObject node : cluster.api().list(Source.of(Kind.NODE))) {
            lines.add(node + " " + new TreeMap<>(node.labels()) + node.at("/spec") + " locked: "
                    + node.annotation(NodeLock.KEY).isPresent());
        }
        cluster.api()
                .list(Source.of(Kind.RUNTIME_CLASS))
                .forEach(found -> lines.add(found + " " + found.at("/handler") + found.at("/scheduling")));
        return lines.stream().sorted().toList();
    }

    private static List<String> jobsCreated(TestCluster cluster) {
        return cluster.jobsCreated().stream().map(FaultHarness::plain).sorted().toList();
    }

    /** Without the digests that differ from run to run. */
    private static String plain(KubeObject object) {
        return object.toString().replaceAll("[0-9a-f]{10,}", "#");
    }
}
