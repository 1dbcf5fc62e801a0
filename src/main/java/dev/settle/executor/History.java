package dev.settle.executor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.Standing;
import dev.settle.executor.model.TestSpec;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The other runs of a run's test. They are the only history there is, beside the last entry in the Test's status. */
final class History {
    /** A total order, so that two runs never take a Test's status from each other in turn. */
    private static final Comparator<TestSpec.Latest> BY_START = Comparator.comparing(
                    (TestSpec.Latest latest) -> Objects.requireNonNullElse(latest.startTime(), Instant.EPOCH))
            .thenComparing(TestSpec.Latest::number)
            .thenComparing(latest -> String.valueOf(latest.id()));

    private final KubeObject run;
    private final View view;
    private @Nullable List<Past> others;

    History(KubeObject run, View view) {
        this.run = run;
        this.view = view;
    }

    /** Runs that wait for a number take theirs in order of creation, whichever of them is stored first. */
    int nextNumber() {
        Past own = Past.of(run);
        Set<Integer> taken = new HashSet<>();
        List<Past> earlier = new ArrayList<>();
        for (Past other : others()) {
            taken.add(other.number());
            if (other.compareTo(own) < 0) {
                earlier.add(other);
            }
        }
        Collections.sort(earlier);
        int last = onTest().map(TestSpec.Latest::number)
                .filter(number -> !taken.contains(number))
                .orElse(0);
        for (Past other : earlier) {
            last = other.number() == 0 && !other.failed() ? after(last, taken) : Math.max(last, other.number());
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
                .filter(other -> other.standing().isVerdict())
                .max(Comparator.comparing(Past::end).thenComparingInt(Past::number))
                .map(Past::standing)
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

    private List<Past> others() {
        if (others == null) {
            others = new ArrayList<>();
            for (KubeObject other :
                    view.where(Runs.in(run.namespace()), "/spec/test/name", run.text("/spec/test/name"))) {
                if (!other.name().equals(run.name())) {
                    others.add(Past.of(other));
                }
            }
        }
        return others;
    }

    private Optional<KubeObject> test() {
        return new ViewCatalog(view, run.namespace()).find(Kinds.TEST, run.text("/spec/test/name"));
    }

    private Optional<TestSpec.Latest> onTest() {
        return test().map(test -> test.status(TestSpec.Status.class).latestExecution());
    }
}
