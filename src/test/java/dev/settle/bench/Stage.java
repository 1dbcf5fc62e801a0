package dev.settle.bench;

import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.sandbox.LocalCluster;
import dev.settle.sandbox.SandboxNodes;
import dev.settle.testing.TestCluster;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Request;
import okhttp3.Response;

/** A new cluster with settle's CRDs and some nodes. Nothing runs in it, so the time is settle's and the server's. */
final class Stage implements Closeable {
    private static final int THREADS = 16;

    /** While a CRD is younger than this, the API server holds each create of its kind back for two seconds. */
    private static final Duration NEW_CRD = Duration.ofSeconds(5);

    private final Benchmark benchmark;
    private final LocalCluster cluster;
    private final Thread onExit = new Thread(this::stop);

    Stage(Benchmark benchmark, int nodes) throws IOException {
        this.benchmark = benchmark;
        this.cluster = LocalCluster.start(
                Files.createTempDirectory("settle-bench-"), List.of(), System.getenv(), System.err::println);
        Runtime.getRuntime().addShutdownHook(onExit);
        cluster.simulation().runWorkloads(false);
        Files.writeString(kubeconfig(), cluster.controlPlane().kubeconfig("default"));
        settle("controller", "install", "--crds-only").await();
        Instant mature = Instant.now().plus(NEW_CRD);
        cluster.addNodes(IntStream.range(0, nodes)
                .mapToObj(i -> SandboxNodes.worker(node(i)))
                .toList());
        cluster.simulation().close();
        TestCluster.eventually().until(() -> Instant.now().isAfter(mature));
    }

    static String node(int index) {
        return "node-" + index;
    }

    Api api() {
        return cluster.api();
    }

    private Path kubeconfig() {
        return cluster.folder().resolve("bench-kubeconfig");
    }

    /** From now on, programs reach the API server through this port. */
    void routeThrough(int port) throws IOException {
        Files.writeString(
                kubeconfig(),
                Files.readString(kubeconfig())
                        .replace(":" + api().connection().server().port(), ":" + port));
    }

    String manifest(List<KubeObject> objects) throws IOException {
        String list = Json.text(Json.object("apiVersion", "v1", "kind", "List", "items", objects));
        return Files.writeString(Files.createTempFile(cluster.folder(), "manifest", ".json"), list)
                .toString();
    }

    Program settle(String... args) throws IOException {
        return start(benchmark.settle, args);
    }

    Program kubectl(String... args) throws IOException {
        return start(benchmark.kubectl, args);
    }

    /** Programs share a home, as they would on a laptop, so kubectl has its cache; but each gets an empty store. */
    private Program start(String program, String... args) throws IOException {
        Map<String, String> environment = Map.of(
                "KUBECONFIG", kubeconfig().toString(),
                "HOME", cluster.folder().toString(),
                "XDG_DATA_HOME", newFile("data").toString(),
                "SETTLE_AGENT_IMAGE", "example.test/settle:1");
        return new Program(Stream.concat(Stream.of(program), Stream.of(args)).toList(), environment, newFile("log"));
    }

    private Path newFile(String name) throws IOException {
        return Files.createTempDirectory(cluster.folder(), "run").resolve(name);
    }

    /** Adds the requests that the server counted meanwhile, apart from those that end Jobs. */
    Sample counting(Benchmark.Trial trial) throws IOException {
        double before = requests();
        return trial.run().withRequests(requests() - before);
    }

    private double requests() throws IOException {
        Request request = new Request.Builder()
                .url(api().connection().server().resolve("/metrics"))
                .build();
        try (Response response = api().connection().http().newCall(request).execute()) {
            return response.body()
                    .string()
                    .lines()
                    .filter(line -> line.startsWith("apiserver_request_total{"))
                    .filter(line -> !(line.contains("resource=\"jobs\"") && line.contains("subresource=\"status\"")))
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                    .sum();
        }
    }

    static void inParallel(int count, IntConsumer work) {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            List<CompletableFuture<Void>> tasks = new ArrayList<>();
            IntStream.range(0, count).forEach(i -> tasks.add(CompletableFuture.runAsync(() -> work.accept(i), pool)));
            tasks.forEach(CompletableFuture::join);
        } finally {
            pool.shutdownNow();
        }
    }

    /** A run that skipped its work must not count. */
    static void expect(String what, long found, long wanted) {
        if (found != wanted) {
            throw new IllegalStateException("found " + found + " " + what + " instead of " + wanted);
        }
    }

    private void stop() {
        try {
            cluster.close();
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
