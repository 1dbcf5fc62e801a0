package dev.settle.bench.stage;

import dev.settle.cluster.Api;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.sandbox.LocalCluster;
import dev.settle.sandbox.SandboxNodes;
import dev.settle.testing.TestCluster;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import okhttp3.Request;
import okhttp3.Response;

/** A new cluster with settle's CRDs and some nodes. Nothing runs in it, so the time is settle's and the server's. */
public final class Stage implements Closeable {
    private static final int THREADS = 16;

    /** While a CRD is younger than this, the API server holds each create of its kind back for two seconds. */
    private static final Duration NEW_CRD = Duration.ofSeconds(5);

    /** In the server's metrics, the writes of {@link InstantJobs}. */
    private static final Predicate<String> ENDS_A_JOB = Pattern.compile(
                    "resource=\"(jobs|pods)\".*subresource=\"status\"|resource=\"pods\".*subresource=\"\",verb=\"POST\"")
            .asPredicate();

    private final Programs programs;
    private final LocalCluster cluster;
    private final List<Program> started = new CopyOnWriteArrayList<>();
    private final Thread onExit = new Thread(this::stop);
    private final Instant mature;

    public interface Trial {
        Sample run() throws IOException;
    }

    public Stage(Programs programs, int nodes) throws IOException {
        this.programs = programs;
        this.cluster = LocalCluster.start(
                Files.createTempDirectory("settle-bench-"), List.of(), System.getenv(), System.err::println);
        Runtime.getRuntime().addShutdownHook(onExit);
        cluster.simulation().runWorkloads(false);
        settle("controller", "install", "--crds-only").await();
        mature = Instant.now().plus(NEW_CRD);
        cluster.addNodes(Work.many(nodes, i -> SandboxNodes.worker(node(i))));
        cluster.simulation().close();
    }

    /** For a trial that creates custom resources. */
    public Stage withMatureCrds() {
        TestCluster.eventually().until(() -> Instant.now().isAfter(mature));
        return this;
    }

    public static String node(int index) {
        return "node-" + index;
    }

    public Api api() {
        return cluster.api();
    }

    /** From now on, programs reach the API server through this cable. */
    public void routeThrough(Cable cable) throws IOException {
        Path kubeconfig = cluster.folder().resolve("kubeconfig");
        Files.writeString(kubeconfig, cable.reroute(Files.readString(kubeconfig)));
    }

    /** Writes a manifest into the folder in which programs run. */
    public void write(String name, List<KubeObject> objects) throws IOException {
        Files.writeString(
                cluster.folder().resolve(name),
                Json.text(Json.object("apiVersion", "v1", "kind", "List", "items", objects)));
    }

    public void create(List<KubeObject> objects) {
        inParallel(objects.size(), i -> api().create(objects.get(i)));
    }

    /** Fails unless so many objects of the kind pass the test, which sees their metadata and conditions. */
    public void expect(int wanted, Kind kind, Predicate<KubeObject> test) {
        List<KubeObject> all = api().list(Source.of(kind).keeping(Fields.of("status.conditions")));
        expect(
                kind.plural() + " in the expected state",
                all.stream().filter(test).count(),
                wanted);
    }

    /** A run that skipped its work must not count. */
    public static void expect(String what, long found, long wanted) {
        if (found != wanted) {
            throw new IllegalStateException("found " + found + " " + what + " instead of " + wanted);
        }
    }

    public Program settle(String... args) throws IOException {
        return start(programs.settle(), args);
    }

    public Program kubectl(String... args) throws IOException {
        return start(programs.kubectl(), args);
    }

    private Program start(String name, String... args) throws IOException {
        Program program = new Program(
                programs.in(cluster.folder(), name, args), Files.createTempDirectory(cluster.folder(), "run"));
        started.add(program);
        return program;
    }

    /** Adds the requests that the server counted meanwhile, apart from those that end Jobs. */
    public Sample counting(Trial trial) throws IOException {
        double before = requests();
        return trial.run().withRequests(requests() - before);
    }

    private double requests() throws IOException {
        Request request = new Request.Builder()
                .url(api().connection().server().resolve("/metrics"))
                .build();
        try (Response response = api().connection().http().newCall(request).execute()) {
            return total(response.body().string(), "apiserver_request_total", ENDS_A_JOB.negate());
        }
    }

    /** The sum of some lines of a metric, in Prometheus's text format. */
    static double total(String metrics, String name, Predicate<String> counted) {
        return metrics.lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(counted)
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    public static void inParallel(int count, IntConsumer work) {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdownNow();
        }
    }

    private void stop() {
        started.forEach(Program::close);
        try (cluster) {
            // A sandbox would outlive both the command that started it and this process.
            if (Files.exists(cluster.folder().resolve("state/settle/sandbox"))) {
                settle("sandbox", "down").await();
            }
        } catch (IOException e) {
            System.err.println("could not stop the cluster: " + e);
        }
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onExit);
        stop();
    }
}
