package dev.settle.kubebench.agent;

import dev.settle.cluster.Api;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.host.Host;
import dev.settle.job.Workloads;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.PodTemplates;
import dev.settle.reconcile.View;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Deletes what a resource task created, and waits until it is gone. */
public final class CleanupAgent extends ClusterAgent<CleanupRequest> {
    public static final String NAME = "kubebench-cleanup";

    private static final Duration CREATOR_PATIENCE = Duration.ofSeconds(45);
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<CleanupRequest> requestType() {
        return CleanupRequest.class;
    }

    @Override
    String run(CleanupRequest request, Host host, Api api, LiveView view) throws IOException {
        TaskScope scope = request.scope().in(api);
        Retries retries = new Retries(host);
        awaitCreator(scope, view);
        List<KubeObject> doomed = new ArrayList<>();
        for (CleanupRequest.Type type : types(request, host)) {
            // What is not served cannot have been created.
            retries.patiently(() ->
                            api.discovery().kind(type.apiVersion(), type.kind()).map(kind -> api.list(scope.all(kind))))
                    .ifPresent(found -> doomed.addAll(found.stream()
                            .filter(object -> request.everything() || stillRuns(object))
                            .toList()));
        }
        for (KubeObject object : doomed) {
            retries.patiently(() -> api.deleteIfPresent(object));
            host.log("deleted " + object);
        }
        Instant deadline = view.now().plus(PATIENCE);
        List<KubeObject> left = view.until(() ->
                Optional.of(left(scope, doomed, view)).filter(rest -> rest.isEmpty() || view.hasPassed(deadline)));
        if (!left.isEmpty()) {
            throw new IOException(
                    left.get(0) + " is still there " + Durations.format(PATIENCE) + " after it was deleted");
        }
        return "";
    }

    /** A task that was stopped a moment ago could still create something after it was looked for. */
    private static void awaitCreator(TaskScope scope, LiveView view) throws IOException {
        Selector creator = Selector.of(
                Map.of(Kubebench.EXPERIMENT, scope.experimentId(), Kubebench.STAGE, Names.labelValue(scope.task())));
        Source pods = Source.of(Kind.POD).in(scope.namespace()).labelled(creator);
        Instant deadline = view.now().plus(CREATOR_PATIENCE);
        view.until(() -> Optional.of(true)
                .filter(any -> !view.canSee(pods)
                        || view.list(pods).stream().noneMatch(CleanupAgent::stillRuns)
                        || view.hasPassed(deadline)));
    }

    private static List<CleanupRequest.Type> types(CleanupRequest request, Host host) throws IOException {
        String path = request.manifestPath();
        // With no file, the task had nothing to create.
        return path != null && Files.exists(host.path(path))
                ? CleanupRequest.typesIn(read(host, path))
                : request.types();
    }

    /** A workload that has ended stays, for its logs. */
    private static boolean stillRuns(KubeObject object) {
        return Workloads.state(object)
                .map(state -> !state.phase().isFinal())
                .orElse(!PodTemplates.in(object.json()).isEmpty());
    }

    /** Their pods count too: the next trial must not share a node with them. */
    private static List<KubeObject> left(TaskScope scope, List<KubeObject> deleted, View view) {
        Set<String> origins = deleted.stream().map(CleanupAgent::origin).collect(Collectors.toSet());
        Stream<Kind> pods = view.canSee(scope.all(Kind.POD)) ? Stream.of(Kind.POD) : Stream.empty();
        return Stream.concat(deleted.stream().map(KubeObject::kind), pods)
                .distinct()
                .flatMap(kind -> view.list(scope.all(kind)).stream())
                .filter(object -> origins.contains(origin(object)))
                .toList();
    }

    private static String origin(KubeObject object) {
        return object.label(Kubebench.COPY) + "/" + object.label(Kubebench.DOCUMENT);
    }
}
