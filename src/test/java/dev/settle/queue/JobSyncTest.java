package dev.settle.queue;

import static dev.settle.queue.Fixtures.JOB_SET;
import static dev.settle.queue.Fixtures.RAY;
import static dev.settle.queue.Fixtures.SPARK;
import static dev.settle.queue.Fixtures.TRAIN_JOB;
import static dev.settle.queue.Fixtures.WORKFLOW;
import static dev.settle.queue.Fixtures.ended;
import static dev.settle.queue.Fixtures.exited;
import static dev.settle.queue.Fixtures.inQueue;
import static dev.settle.queue.Fixtures.job;
import static dev.settle.queue.Fixtures.kind;
import static dev.settle.queue.Fixtures.kueue;
import static dev.settle.queue.Fixtures.minute;
import static dev.settle.queue.Fixtures.node;
import static dev.settle.queue.Fixtures.object;
import static dev.settle.queue.Fixtures.pod;
import static dev.settle.queue.Fixtures.pulling;
import static dev.settle.queue.Fixtures.queue;
import static dev.settle.queue.Fixtures.status;
import static dev.settle.queue.Fixtures.suspended;
import static dev.settle.queue.Fixtures.template;
import static dev.settle.queue.Fixtures.vcjob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Ledger;
import dev.settle.reconcile.Transition;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSyncTest extends BenchCase {
    private final KubeObject train = job("train", 2, "cpu: 2");
    private final KubeObject worker = pod("train-0", "n1", "cpu: 2").ownedBy(train);

    @ParameterizedTest
    @CsvSource({
        "SUCCEEDED, RUNNING, SUCCEEDED", "FAILED, SUCCEEDED, FAILED", "TERMINATING, RUNNING, TERMINATING",
                "TERMINATING, TERMINATING, TERMINATING",
        "TERMINATING, SUCCEEDED, TERMINATED", "PREEMPTING, RUNNING, PREEMPTING", "PREEMPTING, FAILED, PREEMPTED",
                "RUNNING, PENDING, PENDING"
    })
    void statusesFollowOneAnother(Status stored, Status observed, Status expected) {
        assertThat(stored.then(observed)).isEqualTo(expected);
    }

    @Test
    void aJobGoesFromPendingToItsEnd() throws IOException {
        assertThat(bench.with(train).sync().job("train").status()).isEqualTo(Status.PENDING);
        assertThat(bench.with(worker).at(5).sync().job("train").status()).isEqualTo(Status.RUNNING);

        JobRow row = bench.with(ended(train, "Complete", 0, 31), exited(worker, 0, 31))
                .at(90)
                .sync()
                .job("train");

        assertThat(row.status()).isEqualTo(Status.SUCCEEDED);
        assertThat(row.activatedAt()).isEqualTo(minute(1));
        assertThat(row.finishedAt()).isEqualTo(minute(31));
        assertThat(row.requests()).hasToString("4 cpu");
    }

    @Test
    void aJobThatEndedBetweenTwoSyncsHasItsOwnTimes() throws IOException {
        JobRow row = bench.with(ended(train, "Failed", 3, 9)).at(60).sync().job("train");

        assertThat(List.of(row.activatedAt(), row.finishedAt())).containsExactly(minute(3), minute(9));
    }

    @Test
    void aSecondSyncWritesNoRow() throws IOException {
        bench.with(
                        train,
                        worker,
                        node("n1", "cpu: 8"),
                        queue("q", ""),
                        pod(
                                "waiting",
                                "",
                                "cpu: 1",
                                "tolerations: [{operator: Exists}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}"),
                        suspended("held", "k", 1, "cpu: 1"))
                .with(kueue("k", "nominalQuota: 1", ""))
                .sync()
                .changes
                .clear();

        assertThat(bench.at(5).sync().changes)
                .hasSize(3)
                .allSatisfy(change -> assertThat(change.describe()).startsWith("store 0 changes"));
    }

    @Test
    void aJobThatVanishedIsTerminated() throws IOException {
        JobRow row = bench.with(train, worker)
                .at(10)
                .sync()
                .without(train, worker)
                .at(30)
                .sync()
                .job("train");

        assertThat(List.of(row.status(), row.message(), row.finishedAt(), row.deletedAt()))
                .containsExactly(Status.TERMINATED, "job is deleted", minute(10), minute(30));
        assertThat(bench.archive.tasks(List.of(row)))
                .extracting(TaskRow::status)
                .containsExactly(Status.TERMINATED);
    }

    @Test
    void aFinishedJobKeepsItsEndWhenItGoes() throws IOException {
        JobRow row = bench.with(ended(train, "Complete", 1, 2))
                .sync()
                .without(train)
                .at(30)
                .sync()
                .job("train");

        assertThat(List.of(row.status(), row.finishedAt(), row.deletedAt()))
                .containsExactly(Status.SUCCEEDED, minute(2), minute(30));
    }

    @Test
    void aJobThatMayNotBeListedIsLeftAsItWas() throws IOException {
        JobRow before = bench.with(train, worker).sync().job("train");
        bench.view.hiding(Kind.JOB);

        assertThat(bench.at(30).sync().jobs()).containsExactly(before);
        assertThat(bench.archive.stamp(Book.JOBS).warnings()).containsExactly("jobs.batch may not be listed");
    }

    @Test
    void seeingNothingAtAllIsAFailure() {
        bench.view.hiding(Kind.JOB).hiding(Kind.POD);

        assertThatThrownBy(() -> bench.run(Ledger.forSnapshot(bench.store, Bench.CLUSTER), Book.JOBS))
                .isInstanceOf(ApiException.class);
    }

    @Test
    void aNameUsedTwiceGivesTwoRecords() throws IOException {
        bench.with(train).sync().with(train.withMetadata("uid", "second")).at(1).sync();

        assertThat(bench.jobs()).extracting(JobRow::status).containsExactly(Status.TERMINATED, Status.PENDING);
    }

    @Test
    void anUnknownStatusKeepsTheStoredOneAndWarns() throws IOException {
        KubeObject spark = object(SPARK, "pi", "status: {applicationState: {state: RUNNING}}");
        bench.with(spark)
                .sync()
                .with(status(spark, "applicationState: {state: UNKNOWN}"))
                .sync();

        assertThat(bench.job("pi").status()).isEqualTo(Status.RUNNING);
        assertThat(bench.archive.stamp(Book.JOBS).warnings())
                .singleElement()
                .asString()
                .contains("team/pi", "\"UNKNOWN\" is not known");
    }

    @Test
    void oneUnreadableJobDoesNotStopTheOthers() throws IOException {
        bench.with(
                        train,
                        vcjob("greedy", "q", 1, "cpu: lots"),
                        object(WORKFLOW, "odd", "status: {phase: Running, startedAt: yesterday}"))
                .sync();

        assertThat(bench.jobs()).hasSize(3);
        assertThat(bench.archive.stamp(Book.JOBS).warnings())
                .hasSize(2)
                .anyMatch(warning -> warning.contains("\"lots\" is not an amount of cpu"));
    }

    @Test
    void aStoppedRayJobIsTerminated() throws IOException {
        bench.with(object(RAY, "tune", "status: {jobDeploymentStatus: Complete, jobStatus: STOPPED}"))
                .sync();

        assertThat(bench.job("tune").status()).isEqualTo(Status.TERMINATED);
    }

    @Test
    void aPodsNewsDoesNotEndATerminatingJob() throws IOException {
        KubeObject leaving = train.withMetadata("deletionTimestamp", minute(2));

        assertThat(bench.with(leaving, worker)
                        .sync()
                        .with(pulling(worker))
                        .sync()
                        .job("train")
                        .status())
                .isEqualTo(Status.TERMINATING);
    }

    @Test
    void aPodThatWasKilledIsTerminatedEvenIfThatWasNotSeenComing() throws IOException {
        KubeObject killed = exited(pod("solo", "n1", ""), 137, 5)
                .withMetadata("deletionTimestamp", minute(6))
                .withMetadata("deletionGracePeriodSeconds", 120);

        assertThat(bench.with(killed).sync().job("solo").status()).isEqualTo(Status.TERMINATED);
    }

    @Test
    void anAbortedVolcanoJobCanBeResumed() throws IOException {
        KubeObject job = vcjob("v", "q", 1, "cpu: 1");
        bench.with(status(job, "state: {phase: Aborting}")).sync();

        assertThat(bench.with(status(job, "state: {phase: Aborted}"))
                        .sync()
                        .job("v")
                        .status())
                .isEqualTo(Status.PENDING);
        assertThat(bench.with(status(job, "state: {phase: Completed}"))
                        .sync()
                        .job("v")
                        .status())
                .isEqualTo(Status.SUCCEEDED);
    }

    @Test
    void paddleFlowsAnnotationSaysThatAJobIsPreempted() throws IOException {
        KubeObject marked = train.withAnnotations(
                Map.of("jobStatus", "Preempting", "paddleflow/job-status-message", "making room", "secret", "hunter2"));
        JobRow row = bench.with(marked).sync().job("train");

        assertThat(List.of(row.status(), row.message())).containsExactly(Status.PREEMPTING, "making room");
        assertThat(row.annotations()).containsOnlyKeys("jobStatus", "paddleflow/job-status-message");
        assertThat(bench.without(train).sync().job("train").status()).isEqualTo(Status.PREEMPTED);
    }

    @Test
    void aContainerThatCannotStartGivesTheJobItsMessage() throws IOException {
        JobRow row = bench.with(train, pulling(worker)).sync().job("train");

        assertThat(List.of(row.status(), row.message()))
                .containsExactly(Status.PENDING, "container main: ImagePullBackOff: no such image");
        assertThat(row.activatedAt()).isNull();
    }

    @Test
    void podsBelongToTheJobAtTheTopOfTheirOwners() throws IOException {
        KubeObject trainJob = object(
                TRAIN_JOB, "llm", "spec: {trainer: {numNodes: 2, resourcesPerNode: {limits: {nvidia.com/gpu: 8}}}}");
        KubeObject set = object(JOB_SET, "llm", "").ownedBy(trainJob);
        KubeObject part = job("llm-node", 2, "").ownedBy(set);
        KubeObject spark = object(SPARK, "pi", "");
        KubeObject driver = pod("pi-driver", "n1", "").ownedBy(spark);
        KubeObject ray =
                object(RAY, "tune", "spec: {rayClusterSpec: {headGroupSpec: {}}}, status: {rayClusterName: tune-x}");
        bench.with(
                        trainJob,
                        set,
                        part,
                        pod("llm-0", "n1", "").ownedBy(part),
                        spark,
                        driver,
                        pod("pi-exec", "n1", "").ownedBy(driver),
                        ray)
                .with(pod("tune-head", "n1", "")
                        .ownedBy(object(kind("ray.io", "v1", "RayCluster", true), "tune-x", "")))
                .with(pod("by-label", "n1", "").withLabels(Map.of("paddleflow-job-id", "pi")))
                .with(pod("web", "n1", "").ownedBy(object(kind("apps", "v1", "ReplicaSet", true), "web", "")))
                .sync();

        assertThat(bench.jobs()).extracting(JobRow::kind).containsExactly("TrainJob", "SparkApplication", "RayJob");
        assertThat(bench.archive.tasks(bench.jobs()))
                .extracting(TaskRow::name, TaskRow::jobUid)
                .containsExactlyInAnyOrder(
                        tuple("llm-0", trainJob.uid()),
                        tuple("pi-driver", spark.uid()),
                        tuple("pi-exec", spark.uid()),
                        tuple("by-label", spark.uid()),
                        tuple("tune-head", ray.uid()));
        assertThat(bench.job("llm").requests()).hasToString("16 nvidia.com/gpu");
    }

    @Test
    void aJobOfAWorkflowTakesItsQueue() throws IOException {
        KubeObject workflow = inQueue(object(WORKFLOW, "flow", ""), "research");
        JobRow row = bench.with(workflow, train.ownedBy(workflow)).sync().job("train");

        assertThat(List.of(
                        row.parentJob(),
                        row.queue(),
                        row.type(),
                        bench.job("flow").type()))
                .containsExactly("flow", "research", "distributed", "workflow");
    }

    @Test
    void anOrphanedPodStaysATaskOfItsJob() throws IOException {
        bench.with(train, worker)
                .sync()
                .without(train)
                .with(worker.withMetadata("ownerReferences", Json.array(List.of())))
                .sync();

        assertThat(bench.jobs()).extracting(JobRow::name).containsExactly("train");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            batch                  | Job              | parallelism: 5, completions: 2, T                                       | 2 cpu
            jobset.x-k8s.io        | JobSet           | replicatedJobs: [{replicas: 2, template: {spec: {parallelism: 3, T}}}]  | 6 cpu
            kubeflow.org           | TFJob            | tfReplicaSpecs: {PS: {T}, Worker: {replicas: 3, T}}                     | 4 cpu
            batch.paddlepaddle.org | PaddleJob        | ps: {replicas: 2, T}, worker: {replicas: 3, T}                          | 5 cpu
            ray.io                 | RayJob           | rayClusterSpec: {headGroupSpec: {T}, workerGroupSpecs: [{replicas: 2, numOfHosts: 2, T}]} | 5 cpu
            sparkoperator.k8s.io   | SparkApplication | driver: {coreRequest: 500m, memory: 640m}, executor: {instances: 2, cores: 2, memory: 10g} | 4500m cpu, 23Gi memory
            """)
    void requestsComeFromEachKindsTemplates(String group, String kind, String spec, String expected)
            throws IOException {
        bench.with(object(
                        kind(group, "v1", kind, true),
                        "work",
                        "spec: {" + spec.replace("T}", template("cpu: 1") + "}").replaceAll("T$", template("cpu: 1"))
                                + "}"))
                .sync();

        assertThat(bench.job("work").requests()).hasToString(expected);
    }

    @Test
    void aWatchingSyncAnnouncesQueuedJobsOnceButNotTheBacklog() throws IOException {
        Ledger ledger = Ledger.forWatches(bench.store, Bench.CLUSTER);
        KubeObject queued = inQueue(train, "research");
        bench.with(ended(inQueue(job("old", 1, ""), "research"), "Complete", 0, 0), queued, job("unqueued", 1, ""));
        assertThat(told(ledger)).isEmpty();

        bench.with(worker, ended(job("unqueued", 1, ""), "Complete", 1, 2)).at(2);
        assertThat(told(ledger))
                .extracting(Transition::id, Transition::phase)
                .containsExactly(tuple(train.uid() + "/start", Transition.Phase.STARTED));
        assertThat(told(ledger)).isEmpty();

        bench.without(queued)
                .with(ended(inQueue(job("long-ago", 1, ""), "research"), "Failed", 3, 4))
                .at(600);
        assertThat(told(ledger))
                .extracting(
                        Transition::reason,
                        Transition::phase,
                        news -> news.object().name())
                .containsExactly(tuple("Deleted", Transition.Phase.FAILED, "train"));
    }

    private List<Transition> told(Ledger ledger) {
        return bench.run(ledger, Book.JOBS).stream()
                .flatMap(step -> step.announcements().stream())
                .toList();
    }

    @Test
    void aKindThatIsInstalledLaterIsPickedUpAtItsOwnVersion() throws IOException {
        Ledger ledger = Ledger.forWatches(bench.store, Bench.CLUSTER);
        bench.run(ledger, Book.JOBS);

        bench.with(object(kind("kubeflow.org", "v7", "MPIJob", true), "late", ""))
                .run(ledger, Book.JOBS);

        assertThat(bench.job("late").apiVersion()).isEqualTo("kubeflow.org/v7");
    }

    @Test
    void aWatchingSyncSaysWhatItCannotSee() {
        bench.view.hiding(Kind.JOB);

        assertThat(bench.run(Ledger.forWatches(bench.store, Bench.CLUSTER), Book.JOBS))
                .last()
                .extracting(step -> step.outcome().message())
                .isEqualTo("0 jobs, 0 tasks; jobs.batch may not be listed");
    }

    @Test
    void aWatchingSyncMakesAFailedWriteAgain() throws IOException, SQLException {
        Ledger ledger = Ledger.forWatches(bench.store, Bench.CLUSTER);
        bench.store.prepare();
        try (Connection other = bench.store.address().connect();
                Statement sql = other.createStatement()) {
            sql.execute("CREATE TRIGGER full BEFORE INSERT ON settle_job BEGIN SELECT RAISE(ABORT, 'no room'); END");
            assertThat(bench.with(train).run(ledger, Book.JOBS))
                    .last()
                    .extracting(step -> step.outcome().reason())
                    .isEqualTo(StoredSync.STORE_FAILED);
            sql.execute("DROP TRIGGER full");
        }

        bench.run(ledger, Book.JOBS);

        assertThat(bench.jobs()).hasSize(1);
    }

    @Test
    void anOlderSnapshotDoesNotUndoANewerOne() throws IOException {
        Ledger older = Ledger.forSnapshot(bench.store, Bench.CLUSTER);
        bench.with(train).sync().without(train);

        assertThat(bench.run(older, Book.JOBS))
                .singleElement()
                .extracting(step -> step.outcome().reason())
                .isEqualTo(StoredSync.OVERTAKEN);
        assertThat(bench.job("train").status()).isEqualTo(Status.PENDING);
    }
}
