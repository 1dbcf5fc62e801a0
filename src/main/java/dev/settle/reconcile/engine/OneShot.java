package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Sync;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The engine with a scope and an end: it drives the objects given until each is settled, failed, blocked or gone.
 *
 * @param identity the name that this process holds Leases under
 * @param interrupt completed when the user wants the run to stop
 */
public record OneShot(
        Api api,
        List<Feature> features,
        Settings settings,
        String identity,
        Observer observer,
        CompletableFuture<Void> interrupt) {

    private static final Duration SUBSCRIBER_PATIENCE = Duration.ofSeconds(10);

    /**
     * @param objects as stored
     * @param caches that follow the cluster and have seen these objects' last writes; the run closes them
     * @param beforeWriting throws if an object must not be driven from here
     */
    public Ending drive(List<KubeObject> objects, Caches caches, Duration limit, Consumer<KubeObject> beforeWriting) {
        Map<Ref, String> uids = objects.stream().collect(Collectors.toMap(KubeObject::ref, KubeObject::uid));
        List<Source> subscribed = subscribedTo(objects);
        Tally work = tally(objects.stream().map(KubeObject::ref).toList(), Report::isFinal);
        Tally side = tally(List.of(), report -> report.isFinal() && report.state() != Report.State.BUSY);
        Scope scope = new Scope() {
            @Override
            public boolean includes(KubeObject root) {
                // Only settle's own CRDs give an object an observedGeneration.
                return root.uid().equals(uids.get(root.ref()))
                        || (subscribed.stream().anyMatch(source -> source.covers(root.ref()))
                                && !root.at("/status/observedGeneration").isMissingNode());
            }

            @Override
            public boolean isEndless() {
                return false;
            }

            @Override
            public void beforeWriting(KubeObject root) {
                if (uids.containsKey(root.ref())) {
                    beforeWriting.accept(root);
                }
            }
        };
        try (Leases leases = new Leases(api, identity, settings.leaseTime());
                Engine engine = new Engine(api, caches, features, settings, leases, scope, counting(work, side))) {
            objects.stream()
                    .flatMap(object -> kindsWith(object.kind()).stream()
                            .map(kind -> Source.of(kind).in(object.namespace())))
                    .distinct()
                    .forEach(engine::watch);
            subscribed.forEach(engine::watch);
            uids.keySet().forEach(engine::enqueue);
            engine.start();
            Ending ending = work.await(limit);
            if (ending.cause() != Ending.Cause.FINISHED) {
                return ending;
            }
            List<Ref> subscribers = subscribed.stream()
                    .flatMap(source -> visible(engine, source).stream())
                    .filter(scope::includes)
                    .map(KubeObject::ref)
                    .toList();
            side.expect(subscribers);
            subscribers.forEach(engine::enqueue);
            List<Report> leftOver = side.await(SUBSCRIBER_PATIENCE).reports().stream()
                    .filter(report -> !(report.outcome() instanceof Outcome.Settled))
                    .toList();
            return new Ending(ending.cause(), ending.reports(), leftOver);
        }
    }

    /** Runs syncs on a snapshot of the cluster. Nothing is watched, and nobody is told of transitions. */
    public Ending sync(List<Sync> syncs, Duration limit) {
        Tally work = tally(syncs.stream().map(SyncDriver::refOf).toList(), Report::isFinal);
        Scope nothing = new Scope() {
            @Override
            public boolean includes(KubeObject root) {
                return false;
            }

            @Override
            public boolean isEndless() {
                return false;
            }
        };
        try (Leases leases = new Leases(api, identity, settings.leaseTime());
                Engine engine = new Engine(
                        api,
                        new Caches(api, false),
                        List.of(),
                        settings,
                        leases,
                        nothing,
                        counting(work, new Tally(Report::isFinal)))) {
            syncs.forEach(engine::run);
            engine.start();
            return work.await(limit);
        }
    }

    /** Waits for another process to finish these objects. It takes only the right to watch them. */
    public Ending follow(List<KubeObject> objects, String driver, Duration limit) {
        Tally work = tally(objects.stream().map(KubeObject::ref).toList(), Report::isFinal);
        try (Follower follower = new Follower(
                api, driver, settings.leaseTime().multipliedBy(4), counting(work, new Tally(Report::isFinal)))) {
            objects.forEach(follower::follow);
            return work.await(limit);
        }
    }

    private Tally tally(List<Ref> expected, Predicate<Report> isFinal) {
        Tally tally = new Tally(isFinal);
        tally.expect(expected);
        var unused = interrupt.thenRun(tally::interrupt);
        return tally;
    }

    /** A kind, and the parts that its feature may give it. */
    private List<Kind> kindsWith(Kind kind) {
        return features.stream()
                .map(feature -> feature.reconcilers().stream()
                        .map(reconciler -> reconciler.definition())
                        .toList())
                .filter(definitions -> definitions.stream()
                        .anyMatch(definition -> definition.kind().equals(kind)))
                .flatMap(List::stream)
                .filter(definition -> definition.kind().equals(kind) || definition.is(Definition.Trait.PART))
                .map(Definition::kind)
                .toList();
    }

    private List<Source> subscribedTo(List<KubeObject> objects) {
        Set<String> homes = Stream.concat(
                        Stream.of(settings.systemNamespace()),
                        objects.stream().map(object -> settings.homeOf(object.ref())))
                .collect(Collectors.toSet());
        return features.stream()
                .flatMap(feature -> feature.subscriber().stream())
                .flatMap(subscriber -> homes.stream().map(Source.of(subscriber.kind())::in))
                .toList();
    }

    private static List<KubeObject> visible(Engine engine, Source source) {
        try {
            return engine.caches.of(source).read(Slice.ALL);
        } catch (ApiException e) {
            return List.of();
        }
    }

    private Observer counting(Tally work, Tally side) {
        return new Observer() {
            @Override
            public void passed(Report report, Duration took) {
                side.add(report, took);
                synchronized (work) {
                    if (work.add(report, took)) {
                        observer.passed(report, took);
                    }
                }
            }

            @Override
            public void faulted(Report report, Throwable cause) {
                observer.faulted(report, cause);
            }

            @Override
            public void skipped(String what) {
                observer.skipped(what);
            }
        };
    }
}
