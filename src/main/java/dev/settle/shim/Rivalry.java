package dev.settle.shim;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.reconcile.View;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Two Shims cannot share a name, nor a handler on one node. The older one keeps it. */
final class Rivalry {
    private static final Comparator<KubeObject> AGE =
            Comparator.comparing(KubeObject::created).thenComparing(KubeObject::uid);

    private Rivalry() {}

    static Optional<String> of(Shim shim, Survey survey, View view) {
        return namesake(shim, view)
                .map(other -> "a Shim of this name is also in " + other.kind().group()
                        + ", and both would use the node label " + shim.name()
                        + "; set deletionPolicy: Orphan on that one and delete it")
                .or(() -> elders(shim, view)
                        .filter(other ->
                                other.text("/spec/runtimeClass/handler").equals(shim.handler()))
                        .flatMap(other -> sharedNode(survey, other)
                                .map(node ->
                                        other + " already uses the handler " + shim.handler() + " on " + node.name())
                                .stream())
                        .findFirst());
    }

    static Optional<KubeObject> namesake(Shim shim, View view) {
        return elders(shim, view)
                .filter(other -> other.name().equals(shim.name())
                        && !other.kind().equals(shim.object().kind()))
                .findFirst();
    }

    private static Stream<KubeObject> elders(Shim shim, View view) {
        return Stream.of(ShimApi.values())
                .map(api -> Source.of(api.kind()))
                .filter(view::canSee)
                .flatMap(source -> view.list(source).stream())
                .filter(other -> !other.ref().equals(shim.object().ref()) && AGE.compare(other, shim.object()) < 0);
    }

    private static Optional<ShimNode> sharedNode(Survey survey, KubeObject other) {
        Selector theirs = Selector.of(Json.strings(other.at("/spec/nodeSelector")));
        return survey.selected().stream()
                .map(Placement::node)
                .filter(node -> theirs.matches(node.object()))
                .findFirst();
    }
}
