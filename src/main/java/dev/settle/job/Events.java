package dev.settle.job;

import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What was said about an object that is slow to start. Some causes appear nowhere else. */
record Events(List<KubeObject> events) {
    /** Most pods start sooner than this, and then Events are never watched at all. */
    private static final Duration SLOW = Duration.ofSeconds(10);

    private static final Source EVENTS =
            Source.of(Kind.EVENT).keeping(Fields.of("involvedObject.uid", "reason", "message"));

    static Events about(KubeObject object, View view) {
        Source source = EVENTS.in(object.namespace());
        boolean worthReading = view.hasPassed(object.created().plus(SLOW)) && view.canSee(source);
        return new Events(worthReading ? view.where(source, "/involvedObject/uid", object.uid()) : List.of());
    }

    /** The message of the newest Event with one of these reasons. */
    Optional<String> latest(String... reasons) {
        return events.stream()
                .filter(event -> List.of(reasons).contains(event.text("/reason")))
                .max(Comparator.comparing(KubeObject::created))
                .map(event -> event.text("/message"));
    }
}
