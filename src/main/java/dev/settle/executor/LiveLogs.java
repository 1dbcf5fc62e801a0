package dev.settle.executor;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Cache;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.RunStatus;
import dev.settle.executor.model.Standing;
import dev.settle.executor.pod.TestJob;
import dev.settle.executor.verdict.Mask;
import dev.settle.executor.verdict.RunnerLine;
import dev.settle.executor.verdict.ShortLines;
import dev.settle.job.Pods;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Shows what tests print while they run, with their secrets hidden. It only watches: a log that cannot be read changes
 * no verdict, and the output that the run's status keeps is shown instead.
 */
public final class LiveLogs implements AutoCloseable {
    private static final Source PODS = Source.of(Kind.POD)
            .labelled(Selector.parse(TestJob.RUN))
            .keeping(Fields.of("status.containerStatuses.name", "status.containerStatuses.state"));

    /** For the rest of a log whose container has ended. */
    private static final Duration DRAIN = Duration.ofSeconds(30);

    private static final int FETCHERS = 8;

    private final Api api;
    private final BiConsumer<Ref, String> sink;
    private final Caches caches;
    /** By namespace, then by the label on their pods. */
    private final Map<List<String>, Feed> feeds = new ConcurrentHashMap<>();

    /** A log that is still being written keeps its thread until the test ends. */
    private final ExecutorService following = Executors.newCachedThreadPool(LiveLogs::thread);

    /** One that is complete can wait its turn, so a thousand short tests do not take a thousand threads. */
    private final ExecutorService fetching = Executors.newFixedThreadPool(FETCHERS, LiveLogs::thread);

    /**
     * @param runs they need not be stored yet
     * @param sink takes a run and a line
     */
    public LiveLogs(Api api, List<KubeObject> runs, BiConsumer<Ref, String> sink) {
        this.api = api;
        this.sink = sink;
        this.caches = new Caches(api, true);
        runs.forEach(run -> feeds.put(keyOf(run), new Feed(run.ref())));
        Cache.Watcher pods = new Cache.Watcher() {
            @Override
            public void changed(@Nullable Ref pod) {}

            @Override
            public void saw(KubeObject pod, boolean gone) {
                look(pod);
            }
        };
        runs.stream()
                .map(KubeObject::namespace)
                .distinct()
                .forEach(namespace -> caches.of(PODS.in(namespace)).subscribeFromStart(pods));
    }

    private static Thread thread(Runnable work) {
        Thread thread = new Thread(work, "test log");
        thread.setDaemon(true);
        return thread;
    }

    private static List<String> keyOf(KubeObject run) {
        return List.of(run.namespace(), Names.labelValue(run.name()));
    }

    private void look(KubeObject pod) {
        Feed feed = feeds.get(List.of(pod.namespace(), pod.label(TestJob.RUN).orElse("")));
        String id = pod.owner().map(KubeObject.Owner::name).orElse("");
        if (feed != null && Pods.hasStarted(pod, id)) {
            feed.attach(pod, id);
        }
    }

    /** Waits for the rest of these runs' logs, or shows what their statuses keep. */
    public void finish(List<KubeObject> runs) {
        long end = System.nanoTime() + DRAIN.toNanos();
        for (KubeObject run : runs) {
            Optional.ofNullable(feeds.get(keyOf(run))).ifPresent(feed -> feed.finish(Runs.executionOf(run), end));
        }
    }

    @Override
    public void close() {
        caches.close();
        feeds.values().forEach(Feed::mute);
        following.shutdownNow();
        fetching.shutdownNow();
    }

    /** The log of one run. */
    private final class Feed {
        private static final Duration RETRY = Duration.ofSeconds(1);

        private final Ref run;
        private final Map<String, CompletableFuture<Void>> attempts = new ConcurrentHashMap<>();
        private volatile long linesRead;
        private volatile boolean over;
        private boolean muted;

        Feed(Ref run) {
            this.run = run;
        }

        void attach(KubeObject pod, String id) {
            CompletableFuture<Void> done = new CompletableFuture<>();
            if (attempts.putIfAbsent(id, done) == null) {
                Executor threads = Pods.end(pod, id).isPresent() ? fetching : following;
                threads.execute(() -> follow(pod.ref(), id, done));
            }
        }

        private void follow(Ref pod, String id, CompletableFuture<Void> done) {
            boolean broke = false;
            try {
                // The pod of an earlier run of the same name has another id.
                Optional<RunStatus.Terms> terms = api.get(run)
                        .filter(stored -> Identity.idOf(stored).equals(id))
                        .map(stored -> stored.status(RunStatus.class).terms());
                if (terms.isPresent()) {
                    stream(pod, id, terms.get());
                }
            } catch (ApiException e) {
                broke = e.isTransient();
            } catch (IOException e) {
                broke = true;
            }
            if (broke && !over) {
                Executor later = CompletableFuture.delayedExecutor(RETRY.toMillis(), TimeUnit.MILLISECONDS, following);
                later.execute(() -> follow(pod, id, done));
            } else {
                done.complete(null);
            }
        }

        /** A log that is opened again starts over, so the lines already shown are skipped. */
        private void stream(Ref pod, String container, RunStatus.Terms terms) throws IOException {
            Mask mask = Mask.read(api, run.namespace(), terms.secrets());
            if (!mask.unread().isEmpty()) {
                return;
            }
            try (BufferedReader log = ShortLines.of(api.log(pod, Map.of("container", container, "follow", "true")))) {
                long position = 0;
                for (String text = log.readLine(); text != null; text = log.readLine()) {
                    position++;
                    if (position > linesRead) {
                        synchronized (this) {
                            linesRead = position;
                            RunnerLine.of(text, terms.runner())
                                    .shown()
                                    .map(mask::hide)
                                    .ifPresent(this::show);
                        }
                    }
                }
            }
        }

        void finish(Execution execution, long end) {
            over = true;
            boolean containerEnded = execution.standing().over() && execution.standing() != Standing.ABORTED;
            CompletableFuture<Void> reading = attempts.get(execution.id());
            if (containerEnded && reading != null) {
                reading.copy()
                        .completeOnTimeout(null, end - System.nanoTime(), TimeUnit.NANOSECONDS)
                        .join();
            }
            synchronized (this) {
                if (linesRead == 0 && !execution.output().isEmpty()) {
                    show(execution.output());
                }
                mute();
            }
        }

        private synchronized void show(String text) {
            if (!muted) {
                (text + "\n").lines().forEach(line -> sink.accept(run, line));
            }
        }

        synchronized void mute() {
            over = true;
            muted = true;
        }
    }
}
