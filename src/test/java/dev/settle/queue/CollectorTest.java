package dev.settle.queue;

import static dev.settle.queue.Fixtures.ended;
import static dev.settle.queue.Fixtures.exited;
import static dev.settle.queue.Fixtures.job;
import static dev.settle.queue.Fixtures.kind;
import static dev.settle.queue.Fixtures.minute;
import static dev.settle.queue.Fixtures.object;
import static dev.settle.queue.Fixtures.pod;
import static dev.settle.queue.Fixtures.pulling;
import static dev.settle.queue.Fixtures.queue;
import static dev.settle.queue.Fixtures.status;
import static dev.settle.queue.Fixtures.vcjob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.Status;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Ledger;
import dev.settle.reconcile.Change;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectorTest extends BenchCase {
    private static final Optional<Duration> TEN_MINUTES = Optional.of(Collector.DEFAULT_TTL);
    private static final Optional<Duration> NEVER = Optional.empty();

    private final KubeObject train = optedIn(job("train", 1, "cpu: 1"));

    private static KubeObject optedIn(KubeObject job) {
        return job.withLabels(Map.of("owner", "paddleflow"));
    }

    private void collect(boolean all, Optional<Duration> failed, Optional<Duration> aborted, Optional<Duration> stuck) {
        bench.collector = Optional.of(new Collector("", all, Collector.DEFAULT_TTL, failed, aborted, stuck));
    }

    private List<String> deleted() {
        return bench.changes.stream()
                .filter(Change.Delete.class::isInstance)
                .map(change -> ((Change.Delete) change).target().name())
                .toList();
    }

    @BeforeEach
    void collectByDefault() {
        collect(false, TEN_MINUTES, NEVER, NEVER);
    }

    @Test
    void nothingIsDeletedUnlessAsked() throws IOException {
        bench.collector = Optional.empty();
        bench.with(ended(train, "Complete", 1, 5).withAnnotations(Map.of(Collector.TTL_ANNOTATION, "0")))
                .at(999)
                .sync();

        assertThat(deleted()).isEmpty();
    }

    @Test
    void theTimeCountsFromTheFinishHoweverOftenItIsSeen() throws IOException {
        bench.with(ended(train, "Complete", 1, 5)).at(10).sync().at(14).sync();
        assertThat(deleted()).isEmpty();

        bench.at(15).sync();
        assertThat(deleted()).containsExactly("train");
    }

    @Test
    void aJobIsStoredFirstAndDeletedOnlyIfUnchanged() throws IOException {
        bench.with(
                        ended(train, "Failed", 1, 5),
                        exited(pod("train-0", "n1", "cpu: 1"), 3, 5).ownedBy(train))
                .at(60)
                .sync();

        assertThat(bench.changes.get(0)).isInstanceOf(Change.Run.class);
        assertThat(bench.changes.get(1))
                .isInstanceOfSatisfying(
                        Change.Delete.class,
                        delete -> assertThat(delete.ifUnchanged()).isTrue());
        JsonNode kept = bench.report("jobs", "-o", "json").json().at("/jobs/0");
        assertThat(List.of("status", "exitCode", "runSeconds", "deletedAt").stream()
                        .map(field -> kept.path(field).asText()))
                .containsExactly("failed", "3", "240", minute(60).toString());
    }

    @Test
    void anOvertakenSyncCollectsOnlyWhatTheOtherHasStored() throws IOException {
        Ledger slow = Ledger.forSnapshot(bench.store, Bench.CLUSTER);
        bench.with(ended(train, "Complete", 1, 5)).at(6).sync();

        bench.with(ended(optedIn(job("unstored", 1, "")), "Complete", 1, 5))
                .at(60)
                .run(slow, Book.JOBS);

        assertThat(deleted()).containsExactly("train");
    }

    @Test
    void aNewJobOfTheSameNameIsNotCollected() throws IOException {
        bench.with(ended(train, "Complete", 1, 5))
                .at(6)
                .sync()
                .with(train.withMetadata("uid", "second"))
                .at(60)
                .sync();

        assertThat(deleted()).isEmpty();
        assertThat(bench.jobs()).hasSize(2);
    }

    @Test
    void aJobThatRunsAgainIsNotCollected() throws IOException {
        KubeObject job = optedIn(vcjob("v", "q", 1, ""));
        bench.with(status(job, "state: {phase: Failed}"))
                .sync()
                .with(status(job, "state: {phase: Running}"))
                .at(60)
                .sync();

        assertThat(deleted()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 5, true",
        "-7, 5, true",
        "3600, 64, false",
        "3600, 65, true",
        "soon, 14, false",
        "soon, 15, true",
        "99999999999999999999999, 99999, false"
    })
    void theAnnotationOptsInAndSetsTheTime(String seconds, int now, boolean goes) throws IOException {
        bench.with(ended(job("own", 1, ""), "Complete", 1, 5)
                        .withAnnotations(Map.of(Collector.TTL_ANNOTATION, seconds)))
                .at(now)
                .sync();

        assertThat(deleted()).hasSize(goes ? 1 : 0);
        assertThat(bench.archive.stamp(Book.JOBS).warnings()).hasSize(seconds.equals("soon") && !goes ? 1 : 0);
    }

    @Test
    void otherJobsGoOnlyWithAllAndOnlyIfNothingOwnsThem() throws IOException {
        KubeObject nightly = object(kind("batch", "v1", "CronJob", true), "nightly", "");
        bench.with(
                        ended(job("plain", 1, ""), "Complete", 1, 5),
                        ended(job("owned", 1, ""), "Complete", 1, 5).ownedBy(nightly))
                .at(60)
                .sync();
        assertThat(deleted()).isEmpty();

        collect(true, TEN_MINUTES, NEVER, NEVER);
        bench.sync();
        assertThat(deleted()).containsExactly("plain");
    }

    @Test
    void failedJobsCanBeKeptAndPreemptedOnesAlwaysAre() throws IOException {
        collect(false, NEVER, NEVER, NEVER);
        bench.with(
                        ended(train, "Failed", 1, 5),
                        optedIn(ended(job("pushed", 1, ""), "Complete", 1, 5))
                                .withAnnotations(Map.of("jobStatus", "preempted")))
                .at(999)
                .sync();

        assertThat(deleted()).isEmpty();
    }

    @Test
    void aNamespaceLimitsWhatIsCollected() throws IOException {
        bench.collector = Optional.of(new Collector("other", false, Duration.ZERO, NEVER, NEVER, NEVER));
        bench.with(ended(train, "Complete", 1, 5)).at(60).sync();

        assertThat(deleted()).isEmpty();
    }

    @Test
    void anAbortedJobIsReportedAndGoesOnlyOnRequest() throws IOException {
        bench.with(
                        queue("q", ""),
                        status(
                                optedIn(vcjob("v", "q", 1, "cpu: 1")),
                                "state: {phase: Aborted, lastTransitionTime: '" + minute(5) + "'}"))
                .at(999)
                .sync();
        assertThat(deleted()).isEmpty();
        assertThat(bench.queue("q").notes()).singleElement().asString().contains("team/v is aborted");
        assertThat(bench.queue("q").waiting().isZero()).isTrue();

        collect(false, NEVER, TEN_MINUTES, NEVER);
        bench.sync();
        assertThat(deleted()).containsExactly("v");
    }

    @Test
    void aStuckJobGoesOnlyOnRequestAndItsCauseIsKept() throws IOException {
        KubeObject waits = optedIn(job("waits", 1, ""));
        bench.with(
                        train,
                        pulling(pod("train-0", "n1", "")).ownedBy(train),
                        waits,
                        pod("waits-0", "", "").ownedBy(waits))
                .at(999)
                .sync();
        assertThat(deleted()).isEmpty();

        collect(false, NEVER, NEVER, TEN_MINUTES);
        bench.sync();
        assertThat(deleted()).containsExactly("train");
        assertThat(bench.job("train").status()).isEqualTo(Status.TERMINATED);
        assertThat(bench.job("train").message()).contains("ImagePullBackOff");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            state: {terminated: {exitCode: 0, finishedAt: END}}                                      | ErrImagePull
            state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {finishedAt: END}} | PodInitializing
            """)
    void theTimeThatInitContainersRanDoesNotCountAsStuck(String init, String main) throws IOException {
        collect(false, NEVER, NEVER, TEN_MINUTES);
        KubeObject pod = status(
                pod("train-0", "n1", "").ownedBy(train),
                "phase: Pending, startTime: '" + minute(1) + "', initContainerStatuses: [{name: fetch, "
                        + init.replace("END", "'" + minute(120) + "'")
                        + "}], containerStatuses: [{name: main, state: {waiting: {reason: " + main + "}}}]");
        bench.with(train, pod).at(129).sync();
        assertThat(deleted()).isEmpty();

        bench.at(130).sync();
        assertThat(deleted()).containsExactly("train");
    }

    @Test
    void aJobWithARunningPodIsNotStuck() throws IOException {
        collect(false, NEVER, NEVER, TEN_MINUTES);
        KubeObject job = optedIn(vcjob("v", "q", 2, ""));
        bench.with(
                        job,
                        pod("v-0", "n1", "").ownedBy(job),
                        pulling(pod("v-1", "n1", "")).ownedBy(job))
                .at(999)
                .sync();

        assertThat(bench.job("v").status()).isEqualTo(Status.PENDING);
        assertThat(deleted()).isEmpty();
    }

    @Test
    void aJobWhosePodsMayNotBeListedIsKept() throws IOException {
        bench.view.hiding(Kind.POD);
        bench.with(ended(train, "Complete", 1, 5))
                .at(60)
                .run(Ledger.forSnapshot(bench.store, Bench.CLUSTER), Book.JOBS);

        assertThat(deleted()).isEmpty();
        assertThat(bench.archive.stamp(Book.JOBS).warnings())
                .contains("no job is collected in namespace team, whose pods may not be listed");
    }
}
