package dev.settle.reconcile.engine;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.reconcile.Step.Notice;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One object's Kubernetes Events. Their names come from their content, so a repeated pass adds none. */
final class EventLog {
    private static final int MESSAGE_LIMIT = 1000;

    private final Engine engine;
    private Set<String> lastSent = Set.of();

    EventLog(Engine engine) {
        this.engine = engine;
    }

    /** Does not wait: work is never held up for an Event. */
    void send(KubeObject about, List<Notice> notices) {
        if (notices.isEmpty()) {
            return;
        }
        List<KubeObject> events =
                notices.stream().distinct().map(notice -> event(about, notice)).toList();
        events.stream()
                .filter(event -> !lastSent.contains(event.name()))
                .forEach(event -> engine.writers.execute(() -> create(event)));
        lastSent = events.stream().map(KubeObject::name).collect(Collectors.toSet());
    }

    private void create(KubeObject event) {
        try {
            engine.api.create(event);
        } catch (ApiException e) {
            if (!e.isConflict()) {
                engine.observer.skipped("Event " + event.text("/reason") + ": " + e.getMessage());
            }
        }
    }

    private KubeObject event(KubeObject about, Notice notice) {
        String name = Names.unique(
                about.name(),
                about.uid(),
                Status.transitions(about),
                about.text("/status/settle/requests"),
                notice.reason(),
                notice.message());
        String now = engine.api.now().truncatedTo(ChronoUnit.SECONDS).toString();
        // The API server keeps the Events of cluster-scoped objects in "default".
        return KubeObject.of(
                Kind.EVENT.ref(about.namespace().isEmpty() ? "default" : about.namespace(), name),
                "involvedObject",
                Json.object(
                        "apiVersion", about.kind().apiVersion(),
                        "kind", about.kind().name(),
                        "name", about.name(),
                        "namespace", about.namespace(),
                        "uid", about.uid()),
                "type",
                notice.warning() ? "Warning" : "Normal",
                "reason",
                notice.reason(),
                "message",
                Status.cut(notice.message(), MESSAGE_LIMIT),
                "source",
                Json.object("component", "settle"),
                "firstTimestamp",
                now,
                "lastTimestamp",
                now,
                "count",
                1);
    }
}
