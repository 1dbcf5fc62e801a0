package dev.settle.queue;

import static dev.settle.queue.Fixtures.QUEUE;
import static dev.settle.queue.Fixtures.VCJOB;
import static dev.settle.queue.Fixtures.ended;
import static dev.settle.queue.Fixtures.inQueue;
import static dev.settle.queue.Fixtures.job;
import static dev.settle.queue.Fixtures.minute;
import static dev.settle.queue.Fixtures.pod;
import static dev.settle.queue.Fixtures.queue;
import static dev.settle.queue.Fixtures.status;
import static dev.settle.queue.Fixtures.vcjob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.report.JobUse;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Ledger;
import dev.settle.reconcile.Transition;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is stored and billed when the cluster does not say what happened. */
class GapsTest extends BenchCase {
    private static final int DAYS_LATER = 6000;

    private final KubeObject train = inQueue(job("train", 1, "cpu: 8"), "q");
    private final KubeObject worker = pod("train-0", "n1", "cpu: 8").ownedBy(train);
    private final KubeObject unscheduled = pod("train-0", "", "cpu: 8").ownedBy(train);
    private final KubeObject gang = status(vcjob("gang", "q", 1, "cpu: 1"), "state: {phase: Running}");

    private JobUse use(String name) throws IOException {
        List<JobRow> jobs = List.of(bench.job(name));
        return JobUse.of(jobs, bench.archive.tasks(jobs), Instant.EPOCH, bench.view.now())
                .get(0);
    }

    private List<Transition> told(Ledger ledger) {
        return bench.run(ledger, Book.JOBS).stream()
                .flatMap(step -> step.announcements().stream())
                .toList();
    }

    @Test
    void aKindThatDiscoveryLacksForAMomentEndsNothing() throws IOException {
        Ledger ledger = Ledger.forWatches(bench.store, Bench.CLUSTER);
        bench.with(gang).run(ledger, Book.JOBS);
        JobRow before = bench.job("gang");

        // Each absence has a clock of its own.
        for (int start : List.of(10, 20)) {
            bench.unserving(VCJOB).at(start);
            assertThat(told(ledger)).isEmpty();
            assertThat(bench.archive.stamp(Book.JOBS).warnings())
                    .singleElement()
                    .asString()
                    .startsWith("jobs.batch.volcano.sh is no longer served");
            bench.with(gang).at(start + 1);
            assertThat(told(ledger)).isEmpty();
        }

        assertThat(bench.jobs()).containsExactly(before);
        assertThat(bench.archive.stamp(Book.JOBS).warnings()).isEmpty();
    }

    @Test
    void aKindThatStaysAwayIsGoneSinceItWasLastSeen() throws IOException {
        bench.with(gang, queue("q", ""))
                .at(3)
                .sync()
                .unserving(VCJOB)
                .unserving(QUEUE)
                .at(60)
                .sync()
                .at(64)
                .sync();
        assertThat(bench.job("gang").status()).isEqualTo(Status.RUNNING);
        assertThat(bench.queue("q").deletedAt()).isNull();

        JobRow row = bench.at(65).sync().job("gang");

        assertThat(List.of(row.status(), row.finishedAt(), row.deletedAt()))
                .containsExactly(Status.TERMINATED, minute(3), minute(65));
        assertThat(bench.queue("q").deletedAt()).isEqualTo(minute(65));
    }

    @Test
    void aVanishedJobIsBilledUntilItWasLastSeen() throws IOException {
        bench.with(train, worker)
                .at(61)
                .sync()
                .without(train, worker)
                .at(DAYS_LATER)
                .sync();

        assertThat(use("train").hours()).containsEntry("cpu", 8.0);
        assertThat(use("train").ran()).contains(Duration.ofHours(1));
    }

    @Test
    void aWatchingSyncKnowsWhenAJobWent() throws IOException {
        Ledger ledger = Ledger.forWatches(bench.store, Bench.CLUSTER);
        bench.with(train, worker).at(5).run(ledger, Book.JOBS);
        bench.without(train, worker).at(6).run(ledger, Book.JOBS);

        assertThat(bench.job("train").finishedAt()).isEqualTo(minute(6));
    }

    @Test
    void aPodThatWasRejectedLongAgoCostsNothing() throws IOException {
        String rejected = "phase: Failed, reason: OutOfcpu, startTime: '" + minute(1) + "'";
        bench.with(
                        ended(train, "Failed", 0, 2),
                        status(worker, rejected),
                        status(pod("solo", "n1", "cpu: 8"), rejected))
                .at(DAYS_LATER)
                .sync();

        assertThat(use("train").hours()).containsEntry("cpu", 0.0);
        assertThat(use("solo").hours()).containsEntry("cpu", 0.0);
        assertThat(use("solo").ran()).contains(Duration.ZERO);
    }

    @Test
    void anEvictedPodIsBilledUntilItWasLastSeenRunning() throws IOException {
        bench.with(train, worker)
                .at(61)
                .sync()
                .with(status(worker, "phase: Failed, reason: Evicted, startTime: '" + minute(1) + "'"))
                .at(DAYS_LATER)
                .sync();

        assertThat(use("train").hours()).containsEntry("cpu", 8.0);
    }

    @Test
    void aJobThatWaitedPastItsDeadlineNeverStarted() throws IOException {
        Ledger ledger = Ledger.forWatches(bench.store, Bench.CLUSTER);
        bench.with(train, unscheduled).run(ledger, Book.JOBS);

        bench.with(status(train, "startTime: '" + minute(0) + "', failed: 1"))
                .without(unscheduled)
                .at(30);
        assertThat(told(ledger)).isEmpty();
        bench.with(ended(train, "Failed", 0, 30));
        assertThat(told(ledger)).extracting(Transition::phase).containsExactly(Transition.Phase.FAILED);

        assertThat(use("train").hours()).isEmpty();
        assertThat(use("train").waited()).contains(Duration.ofMinutes(30));
        assertThat(use("train").ran()).isEmpty();
    }

    @Test
    void aJobThatSucceededUnseenIsNotBilledForTheWaitThatWasSeen() throws IOException {
        bench.with(train, unscheduled)
                .at(60)
                .sync()
                .with(ended(train, "Complete", 0, 120))
                .without(unscheduled)
                .at(DAYS_LATER)
                .sync();

        assertThat(use("train").hours()).containsEntry("cpu", 8.0);
        assertThat(use("train").waited()).contains(Duration.ofHours(1));
    }
}
