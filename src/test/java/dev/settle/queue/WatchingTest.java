package dev.settle.queue;

import static dev.settle.queue.Fixtures.ended;
import static dev.settle.queue.Fixtures.exited;
import static dev.settle.queue.Fixtures.inQueue;
import static dev.settle.queue.Fixtures.job;
import static dev.settle.queue.Fixtures.minute;
import static dev.settle.queue.Fixtures.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Ledger;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Sync;
import dev.settle.reconcile.Transition;
import dev.settle.reconcile.Transition.Phase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a controller carries from pass to pass: the rows that it found right, and the jobs that it saw go. */
class WatchingTest extends BenchCase {
    private static final KubeObject JOB = inQueue(job("train", 1, "cpu: 1"), "q");
    private static final KubeObject POD = pod("train-0", "node", "cpu: 1").ownedBy(JOB);

    private Ledger ledger;
    private Sync sync;

    @BeforeEach
    void start() {
        Collector atOnce = new Collector("", true, Duration.ZERO, Optional.empty(), Optional.empty(), Optional.empty());
        ledger = Ledger.forWatches(bench.store, Bench.CLUSTER);
        sync = new QueueFeature(ledger, List.of(Book.JOBS), "", Optional.of(atOnce))
                .syncs()
                .get(0);
        passes(0);
    }

    private List<Phase> passes(int minute) {
        return bench.at(minute).run(sync, ledger, Book.JOBS).stream()
                .flatMap(step -> step.announcements().stream())
                .map(Transition::phase)
                .toList();
    }

    private void depart(KubeObject... last) {
        bench.without(last);
        List.of(last).forEach(sync::departed);
    }

    @Test
    void aJobThatIsDeletedAsItSucceedsHasSucceeded() throws IOException {
        bench.with(JOB, POD);
        assertThat(passes(1)).containsExactly(Phase.STARTED);

        depart(ended(JOB, "Complete", 1, 2), exited(POD, 0, 2));
        assertThat(passes(2)).containsExactly(Phase.SUCCEEDED);
        assertThat(bench.jobs())
                .extracting(JobRow::status, JobRow::finishedAt, JobRow::deletedAt)
                .containsExactly(tuple(Status.SUCCEEDED, minute(2), minute(2)));
        assertThat(bench.archive.tasks(bench.jobs()))
                .extracting(TaskRow::status, TaskRow::exitCode, TaskRow::deletedAt)
                .containsExactly(tuple(Status.SUCCEEDED, 0L, minute(2)));
        assertThat(bench.changes).noneMatch(Change.Delete.class::isInstance);
        assertThat(passes(3)).isEmpty();
    }

    @Test
    void oneThatNoPassSawIsRecordedBesideTheNextOfItsName() throws IOException {
        depart(ended(JOB, "Failed", 1, 2), exited(POD, 3, 2));
        bench.with(JOB.withMetadata("uid", "next"));
        assertThat(passes(2)).containsExactly(Phase.STARTED, Phase.FAILED);
        assertThat(bench.jobs()).extracting(JobRow::status).containsExactly(Status.FAILED, Status.PENDING);
        assertThat(bench.archive.tasks(bench.jobs()))
                .extracting(TaskRow::jobUid, TaskRow::exitCode)
                .containsExactly(tuple(JOB.uid(), 3L));
    }

    @Test
    void oneThatIsDeletedWhileItRunsIsStillTerminated() throws IOException {
        bench.with(JOB, POD);
        passes(1);
        depart(JOB, POD);
        assertThat(passes(2)).containsExactly(Phase.FAILED);
        assertThat(bench.job("train").status()).isEqualTo(Status.TERMINATED);
    }

    @Test
    void oneThatGoesJustAfterTheListCountsOnce() {
        bench.with(JOB, POD);
        passes(1);
        sync.departed(ended(JOB, "Complete", 1, 2));
        assertThat(sync.reconcile(bench.at(2).view).announcements())
                .extracting(Transition::phase)
                .containsExactly(Phase.SUCCEEDED);
    }

    @Test
    void aRowFollowsItsPodsAndItsQueueThoughTheJobStandsStill() throws IOException {
        KubeObject waiting = pod("train-0", "", "cpu: 1").ownedBy(JOB);
        bench.with(JOB, waiting);
        passes(1);
        bench.with(Fixtures.pulling(POD));
        passes(2);
        assertThat(bench.job("train").reason()).isEqualTo("ImagePullBackOff");

        bench.with(Fixtures.object(Fixtures.POD_GROUP, "group", "spec: {queue: other}")
                .ownedBy(JOB));
        passes(3);
        assertThat(bench.job("train").queue()).isEqualTo("other");
    }

    @Test
    void whatAnotherProcessStoredIsMendedThoughNothingChangesInTheCluster() throws IOException {
        KubeObject pulling = Fixtures.pulling(POD);
        bench.with(JOB, pulling);
        passes(1);
        bench.with(pod("train-0", "", "cpu: 1").ownedBy(JOB))
                .run(Ledger.forSnapshot(bench.store, Bench.CLUSTER), Book.JOBS);
        assertThat(bench.job("train").reason()).isEmpty();

        bench.with(pulling);
        passes(2);
        assertThat(bench.job("train").reason()).isEqualTo("ImagePullBackOff");
        assertThat(bench.archive.tasks(bench.jobs()))
                .extracting(TaskRow::nodeName)
                .containsExactly("node");
    }

    @Test
    void whatGoesWhileTheStoreIsAwayIsStoredWhenItIsBack() throws IOException {
        bench.with(JOB, POD);
        passes(1);
        depart(ended(JOB, "Complete", 1, 2), exited(POD, 0, 2));
        // A write that is decided on and never made.
        assertThat(sync.reconcile(bench.at(2).view).changes()).hasSize(1);
        bench.view.answering(ledger.read(Book.JOBS), new Effect.Result.Failed<>("away"));
        assertThat(sync.reconcile(bench.view).outcome().reason()).isEqualTo(StoredSync.STORE_FAILED);

        assertThat(passes(3)).containsExactly(Phase.SUCCEEDED);
        assertThat(bench.job("train").status()).isEqualTo(Status.SUCCEEDED);
    }
}
