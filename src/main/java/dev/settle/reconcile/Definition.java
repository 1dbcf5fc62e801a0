package dev.settle.reconcile;

import dev.settle.cluster.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A custom resource. Its CRD and its validation both come from the two records.
 *
 * <p>A component is required unless it is nullable, a primitive, a list or a map. It may be a string, number,
 * boolean, enum, {@code Instant}, {@code Duration}, record, list, map or JSON. The engine adds its own status
 * fields: {@code conditions}, {@code observedGeneration} and {@code settle}.
 *
 * @param olderVersions versions that the CRD also serves, with any content, so that stored objects stay readable.
 *     A manifest in one is refused, as is one in a former group, which is written {@code group/version}
 */
public record Definition(
        Kind kind,
        Class<?> spec,
        Class<?> status,
        Set<Trait> traits,
        List<Column> columns,
        List<String> categories,
        List<String> olderVersions) {

    public enum Trait {
        /** Its work has an end: it gets a {@code Complete} condition, and a finished one needs {@code --rerun}. */
        RUNS_ONCE,
        /** It restarts or drains something, so a terminal is asked first. */
        DISRUPTS,
        /** Applying a failed one again changes its {@link Requests#RETRY} annotation. */
        RETRIED_BY_APPLY,
        /** Its starts and ends are told to subscribers. */
        ANNOUNCED,
        /** If another of settle's objects owns it, it is driven with that owner and under its Lease. */
        PART,
        /** Its work is a backlog: working means that the spec is accepted, so it is Ready and nobody waits long. */
        BACKGROUND
    }

    /** A column of {@code kubectl get}, beside Ready, Reason and Age. */
    public record Column(String name, String type, String jsonPath) {}

    /** The status of a kind that has only the engine's fields. */
    public record NoStatus() {}

    public static Definition of(Kind kind, Class<?> spec, Class<?> status, Trait... traits) {
        return new Definition(kind, spec, status, Set.of(traits), List.of(), List.of(), List.of());
    }

    public Definition withColumn(String name, String type, String jsonPath) {
        List<Column> more = Stream.concat(columns.stream(), Stream.of(new Column(name, type, jsonPath)))
                .toList();
        return new Definition(kind, spec, status, traits, more, categories, olderVersions);
    }

    public Definition withCategories(String... names) {
        return new Definition(kind, spec, status, traits, columns, List.of(names), olderVersions);
    }

    public Definition withOlderVersions(String... versions) {
        return new Definition(kind, spec, status, traits, columns, categories, List.of(versions));
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
