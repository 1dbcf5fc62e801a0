package dev.settle.queue.store;

import static dev.settle.queue.Fixtures.minute;
import static dev.settle.queue.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.queue.model.Absence;
import dev.settle.queue.model.Backlog;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.Placement;
import dev.settle.queue.model.PodRow;
import dev.settle.queue.model.PodSet;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.Taint;
import dev.settle.queue.model.TaskRow;
import dev.settle.reconcile.Effect;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a store must do, on either database. */
abstract class StoreContract {
    static final ClusterId CLUSTER = new ClusterId("one", "https://127.0.0.1:1/");
    private static final List<Absence> ABSENCES = List.of(new Absence("rayjobs.ray.io", minute(1), minute(2)));
    private static final Resources SOME = Resources.parse(yaml("cpu: 1500m, memory: 7Ei, nvidia.com/gpu: 0"));
    private static final Placement PLACEMENT = Placement.of(
            yaml(
                    "nodeSelector: {a: b}, tolerations: [{key: k}], schedulingGates: [{name: g}],"
                            + " affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b]}]}]}}}"));

    private final List<Store> opened = Collections.synchronizedList(new ArrayList<>());

    /** The same empty store throughout a test, as a user would name it. */
    abstract String url();

    Store open() {
        return open(Schema.CURRENT);
    }

    private Store open(Schema schema) {
        Store store = new Store(
                StoreAddress.parse(url(), Optional.empty()), schema, Collections.nCopies(3, Duration.ofMillis(20)));
        opened.add(store);
        return store;
    }

    @AfterEach
    void close() {
        opened.forEach(Store::close);
    }

    static JobRow job(String uid, String message) {
        return new JobRow(
                uid,
                "batch/v1",
                "Job",
                "team",
                "train",
                "distributed",
                "batch",
                "",
                "q",
                "",
                Status.PENDING,
                "",
                message,
                SOME,
                new Backlog(SOME, Resources.NONE, List.of(new PodSet(2, SOME, PLACEMENT)), true, -3, "wait"),
                Map.of("a", "b"),
                Map.of(),
                "{}",
                minute(0),
                null,
                null,
                null);
    }

    static TaskRow task(String uid, String job) {
        return new TaskRow(
                uid,
                job,
                "team",
                "train-0",
                "worker",
                "n1",
                Status.FAILED,
                "",
                "",
                0L,
                2,
                SOME,
                minute(0),
                minute(1),
                null,
                null);
    }

    static Ledger.Reading read(Ledger ledger, Book book) {
        return ((Effect.Result.Done<Ledger.Reading>) ledger.read(book).ask(null)).value();
    }

    static boolean write(Ledger ledger, Ledger.Reading basis, Consumer<Delta> changes) throws IOException {
        Delta delta = new Delta(basis.stored());
        changes.accept(delta);
        return ledger.write(basis, delta, List.of("careful"), ABSENCES, minute(5))
                .run();
    }

    static boolean write(Store store, Book book, Consumer<Delta> changes) throws IOException {
        Ledger ledger = Ledger.forWatches(store, CLUSTER);
        return write(ledger, read(ledger, book), changes);
    }

    List<JobRow> jobs() throws StoreException {
        return new Archive(open(), CLUSTER.id()).jobs(Archive.JobFilter.ALL);
    }

    @Test
    void everyKindOfRowComesBackAsItWent() throws IOException {
        JobRow job = job("j", "'); DROP TABLE settle_job; -- 训练 🚀");
        NodeRow node =
                new NodeRow("n", "n1", "", true, false, "", Map.of(), List.of(Taint.CORDON), SOME, Resources.NONE);
        PodRow pod = new PodRow("p", "team", "p", "", Status.PENDING, "", "", SOME, Map.of("init", "1 cpu"), PLACEMENT);
        QueueRow queue = new QueueRow(
                "q",
                QueueRow.Type.KUEUE,
                "",
                "q",
                "",
                QueueRow.State.CLOSING,
                "",
                SOME,
                SOME,
                SOME,
                SOME,
                SOME,
                SOME,
                List.of(new QueueRow.Flavor("spot", SOME, SOME, SOME, SOME)),
                1,
                2,
                List.of("note"),
                Map.of(),
                minute(0),
                null);
        write(open(), Book.JOBS, delta -> {
            delta.put(Table.JOBS, job);
            delta.put(Table.TASKS, task("t", "j"));
        });
        write(open(), Book.NODES, delta -> {
            delta.put(Table.NODES, node);
            delta.put(Table.PODS, pod);
        });
        write(open(), Book.QUEUES, delta -> delta.put(Table.QUEUES, queue));

        Archive archive = new Archive(open(), CLUSTER.id());
        assertThat(archive.jobs(new Archive.JobFilter(
                        "team", List.of("train"), "q", List.of(Status.PENDING), Optional.of(minute(9)))))
                .containsExactly(job);
        assertThat(archive.queuedJobs()).containsExactly(job);
        assertThat(archive.tasks(List.of(job))).containsExactly(task("t", "j"));
        assertThat(archive.nodes()).containsExactly(node);
        assertThat(archive.pendingPods("team")).containsExactly(pod);
        assertThat(archive.queues()).containsExactly(queue);
        assertThat(archive.stamp(Book.JOBS)).isEqualTo(new Stamp(1, minute(5), List.of("careful"), ABSENCES));
    }

    @Test
    void aNulInAMessageStopsNothing() throws IOException {
        write(open(), Book.JOBS, delta -> delta.put(Table.JOBS, job("j", "a\0b")));

        assertThat(jobs()).extracting(JobRow::message).containsExactly("a b");
    }

    @Test
    void clustersDoNotMeet() throws IOException {
        Ledger other = Ledger.forWatches(open(), new ClusterId("two", ""));
        write(open(), Book.JOBS, delta -> delta.put(Table.JOBS, job("j", "ours")));
        write(other, read(other, Book.JOBS), delta -> delta.put(Table.JOBS, job("j", "theirs")));

        assertThat(jobs()).extracting(JobRow::message).containsExactly("ours");
    }

    @Test
    void historyStaysButIsNotReadByASync() throws IOException {
        write(open(), Book.JOBS, delta -> delta.put(Table.JOBS, job("j", "")));
        write(open(), Book.JOBS, delta -> delta.put(Table.JOBS, job("j", "").deleted(minute(8), minute(9))));

        assertThat(read(Ledger.forWatches(open(), CLUSTER), Book.JOBS).stored().rows(Table.JOBS))
                .isEmpty();
        assertThat(jobs()).extracting(JobRow::status).containsExactly(Status.TERMINATED);
    }

    @Test
    void aWriteFromAnOldReadingIsNotMade() throws IOException {
        Ledger slow = Ledger.forSnapshot(open(), CLUSTER);
        Ledger.Reading old = read(slow, Book.JOBS);
        write(open(), Book.JOBS, delta -> delta.put(Table.JOBS, job("j", "newer")));

        assertThat(write(slow, old, delta -> delta.put(Table.JOBS, job("j", "older"))))
                .isFalse();
        assertThat(read(slow, Book.JOBS).overtaken()).isTrue();
        assertThat(jobs()).extracting(JobRow::message).containsExactly("newer");
    }

    @Test
    void writersThatRaceFromAnEmptyStoreLoseNothing() throws Exception {
        Callable<Void> addFive = () -> {
            Ledger ledger = Ledger.forWatches(open(), CLUSTER);
            for (int made = 0; made < 5; ) {
                Ledger.Reading reading = read(ledger, Book.JOBS);
                String next = "job-" + reading.stored().rows(Table.JOBS).size();
                made += write(ledger, reading, delta -> delta.put(Table.JOBS, job(next, ""))) ? 1 : 0;
            }
            return null;
        };
        ExecutorService pool = Executors.newCachedThreadPool();
        for (Future<Void> writer : pool.invokeAll(Collections.nCopies(4, addFive))) {
            writer.get();
        }
        pool.shutdown();

        assertThat(jobs()).hasSize(20);
    }

    @Test
    void aFailedWriteIsTriedThreeMoreTimesAndLeavesNothingBehind() throws StoreException {
        AtomicInteger attempts = new AtomicInteger();
        Store.Work<Boolean> failsSevenTimes = sql -> {
            Table.JOBS.put(sql, CLUSTER.id(), List.of(job("attempt-" + attempts.incrementAndGet(), "")));
            if (attempts.get() < 8) {
                throw new SQLException("disk full");
            }
            return true;
        };
        Store store = open();

        assertThatThrownBy(() -> store.write(failsSevenTimes)).hasMessageEndingWith("(tried 4 times): disk full");
        assertThat(store.write(failsSevenTimes)).isTrue();
        assertThat(jobs()).extracting(JobRow::uid).containsExactly("attempt-8");
    }

    @Test
    void anOlderStoreIsMigratedAndANewerOneRefused() throws IOException {
        Store old = open();
        write(old, Book.JOBS, delta -> delta.put(Table.JOBS, job("j", "")));
        List<String> steps = new ArrayList<>(Schema.CURRENT.steps());
        steps.add("ALTER TABLE settle_job ADD COLUMN cost BIGINT; UPDATE settle_job SET cost = 7");
        Store next = open(new Schema(steps));
        assertThatThrownBy(() -> next.read(0, sql -> 1)).hasMessageContaining("`settle queue sync` migrates it");

        next.prepare();

        assertThat(next.<List<Integer>>read(
                        List.of(), sql -> sql.query("SELECT cost FROM settle_job", List.of(), row -> row.getInt(1))))
                .containsExactly(7);
        assertThatThrownBy(() -> open().prepare())
                .hasMessageContaining("has schema version " + steps.size())
                .hasMessageContaining("upgrade settle");
        assertThatThrownBy(() -> old.write(sql -> true)).hasMessageContaining("upgrade settle");
    }

    @Test
    void theManualNamesEveryColumn() throws IOException {
        String manual = Files.readString(Path.of("docs/queue.md"));
        Store store = open();
        store.prepare();
        for (String table :
                List.of("settle_sync", "settle_job", "settle_task", "settle_queue", "settle_node", "settle_pod")) {
            String line = manual.lines()
                    .filter(text -> text.startsWith("| `" + table + "`"))
                    .findFirst()
                    .orElseThrow();
            List<String> columns = store.read(
                    List.of(),
                    sql -> sql.query(
                                    "SELECT t.* FROM settle_schema LEFT JOIN " + table + " t ON 1 = 0",
                                    List.of(),
                                    row -> {
                                        List<String> names = new ArrayList<>();
                                        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                                            names.add(row.getMetaData().getColumnName(i));
                                        }
                                        return names;
                                    })
                            .get(0));
            assertThat(columns)
                    .filteredOn(name -> !List.of("cluster", "uid").contains(name))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(line).contains("`" + name + "`"));
        }
    }

    @Test
    void aProcessKilledInTheMiddleOfAWriteLeavesTheStoreAsItWas() throws Exception {
        write(open(), Book.JOBS, delta -> delta.put(Table.JOBS, job("0", "before")));
        Process victim = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Victim.class.getName(),
                        url())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader said = victim.inputReader(StandardCharsets.UTF_8)) {
            assertThat(said.readLine()).isEqualTo("writing");
        } finally {
            victim.destroyForcibly().waitFor();
        }

        assertThat(jobs()).extracting(JobRow::message).containsExactly("before");
        assertThat(write(open(), Book.JOBS, delta -> delta.put(Table.JOBS, job("0", "after"))))
                .isTrue();
    }

    /** Writes more than SQLite's cache holds, so that some reaches the disk, and waits to be killed. */
    static final class Victim {
        private Victim() {}

        public static void main(String[] args) throws StoreException {
            new Store(StoreAddress.parse(args[0], Optional.empty())).write(sql -> {
                Table.JOBS.put(
                        sql,
                        CLUSTER.id(),
                        IntStream.range(0, 200)
                                .mapToObj(i -> job(Integer.toString(i), "x".repeat(100_000)))
                                .toList());
                System.out.println("writing");
                return ProcessHandle.current()
                        .parent()
                        .orElseThrow()
                        .onExit()
                        .thenRun(() -> System.exit(1))
                        .join();
            });
        }
    }
}
