package dev.settle.reconcile.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.Transition.Phase;
import dev.settle.testing.StatusRules;
import dev.settle.testing.TableView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusTest {
    private static final Kind KIND = new Kind("example.test", "v1", "Thing", "things", true);
    private static final Definition ONCE = Definition.of(KIND, Object.class, Object.class, Definition.Trait.RUNS_ONCE);
    private static final Outcome WORKING = new Outcome.Working("Running", "on its way");
    private static final Outcome BLOCKED = new Outcome.Blocked("Paused", "resume it");
    private static final Outcome FAILED = new Outcome.Failed("Broken", "it broke");
    private static final Outcome SETTLED = new Outcome.Settled("Done", "all done");

    private KubeObject object = KubeObject.of(KIND.ref("ns", "thing")).withMetadata("generation", 1);
    private Instant now = TableView.START;

    @Test
    void everyOutcomeReadsBackAfterEveryOtherAndKeepsTheRules() {
        List<Outcome> all = List.of(WORKING, BLOCKED, FAILED, SETTLED);
        all.forEach(first -> all.forEach(second -> {
            store(first);
            store(second);
            StatusRules.check(object);
            assertThat(Status.current(object)).contains(second);
            assertThat(object.is("Complete")).isEqualTo(second.equals(SETTLED));
        }));
    }

    @Test
    void anOldSuccessAnswersNeitherANewSpecNorANewRequest() {
        store(SETTLED);
        assertThat(Status.current(object.withMetadata("generation", 2))).isEmpty();
        assertThat(Status.current(object.withAnnotations(Map.of(Requests.RETRY, "1"))))
                .isEmpty();
        assertThat(Status.current(object.withAnnotations(Map.of("team", "a")))).contains(SETTLED);
    }

    @Test
    void theSameOutcomeLaterGivesTheSameStatus() {
        store(WORKING);
        KubeObject before = object;
        store(WORKING);
        assertThat(Json.same(before.json(), object.json())).isTrue();
    }

    @Test
    void workStartsAndEndsOnceHoweverOftenItPauses() {
        List<Phase> phases = new ArrayList<>();
        for (Outcome outcome : List.of(WORKING, BLOCKED, WORKING, FAILED, FAILED, WORKING, SETTLED, SETTLED)) {
            Status.phase(object, outcome).ifPresent(phases::add);
            store(outcome);
        }
        assertThat(phases).containsExactly(Phase.STARTED, Phase.FAILED, Phase.STARTED, Phase.SUCCEEDED);
    }

    @Test
    void aHugeMessageIsCutBetweenCharacters() {
        store(new Outcome.Failed("Broken", "😀".repeat(100_000)));
        assertThat(Status.last(object).orElseThrow().message()).isEqualTo("😀".repeat(7997) + "...");
    }

    private void store(Outcome outcome) {
        now = now.plusSeconds(10);
        object = object.with("status", Status.withOutcome(ONCE, object, null, outcome, Step.Progress.NONE, now));
    }
}
