package dev.settle.executor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Standing;
import dev.settle.executor.model.TestSpec;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The other runs of a run's test. They are the only history there is, beside the last entry in the Test's status. */
record History(KubeObject run, View view) {
    private static final Comparator<KubeObject> BY_CREATION =
            Comparator.comparing(KubeObject::created).thenComparing(KubeObject::name);

    /** A total order, so that two runs never take a Test's status from each other in turn. */
    private static final Comparator<TestSpec.Latest> BY_START = Comparator.comparing(
                    (TestSpec.Latest latest) -> Objects.requireNonNullElse(latest.startTime(), Instant.EPOCH))
            .thenComparing(TestSpec.Latest::number)
            .thenComparing(latest -> String.valueOf(latest.id()));

    static Source runsIn(String namespace) {
        return Source.of(Kinds.RUN).in(namespace);
    }

    static Execution executionOf(KubeObject run) {
        return run.status(RunStatus.class).execution();
    }

    /** Runs that wait for a number take theirs in order of creation, whichever of them is stored first. */
    int nextNumber() {
        List<KubeObject> others = others().stream().sorted(BY_CREATION).toList();
        Set<Integer> taken =
                others.stream().map(other -> executionOf(other).number()).collect(Collectors.toSet());
        int last = onTest().map(TestSpec.Latest::number)
                .filter(number -> !taken.contains(number))
                .orElse(0);
        for (KubeObject other : others) {
            if (BY_CREATION.compare(other, run) < 0) {
                int number = executionOf(other).number();
                last = number == 0 && !other.is("Failed") ? after(last, taken) : Math.max(last, number);
            }
        }
        return after(last, taken);
    }

    private static int after(int last, Set<Integer> taken) {
        int next = last + 1;
        while (taken.contains(next)) {
            next++;
        }
        return next;
    }

    /** The verdict of the run that ended last. */
    Optional<Standing> previous() {
        return others().stream()
                .map(History::executionOf)
                .filter(execution -> execution.standing().isVerdict())
                .max(Comparator.comparing(
                                (Execution execution) -> execution.end().orElse(Instant.EPOCH))
                        .thenComparing(Execution::number))
                .map(Execution::standing)
                .or(() -> onTest().map(TestSpec.Latest::status).filter(Standing::isVerdict));
    }

    /** Deletes the runs of this test that are no longer kept. */
    List<Change> pruning() {
        return Retention.surplus(others(), view.now()).stream()
                .filter(old -> view.refusal(old.ref()).isEmpty())
                .map(Change::delete)
                .toList();
    }

    /** Puts this run in its Test's status, unless it is there, a later one is, or there is no such Test. */
    List<Change> tellingTest(Execution execution) {
        TestSpec.Latest ours = execution.summary();
        boolean due = onTest().map(there -> execution.id().equals(there.id())
                        ? there.status() != ours.status()
                        : BY_START.compare(there, ours) < 0)
                .orElse(true);
        ObjectNode latest = Json.object("endTime", Json.REMOVE).setAll((ObjectNode) Json.tree(ours));
        return test().filter(test -> due && view.refusal(test.ref()).isEmpty()).stream()
                .<Change>map(test -> Change.patch(test, Json.object("status", Json.object("latestExecution", latest)))
                        .ofStatus())
                .toList();
    }

    private List<KubeObject> others() {
        return view.where(runsIn(run.namespace()), "/spec/test/name", run.text("/spec/test/name")).stream()
                .filter(other -> !other.name().equals(run.name()))
                .toList();
    }

    private Optional<KubeObject> test() {
        return new ViewCatalog(view, run.namespace()).find(Kinds.TEST, run.text("/spec/test/name"));
    }

    private Optional<TestSpec.Latest> onTest() {
        return test().map(test -> test.status(TestSpec.Status.class).latestExecution());
    }
}
