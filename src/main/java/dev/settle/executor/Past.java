package dev.settle.executor;

import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Standing;
import java.time.Instant;

/**
 * What the other runs of a test need to know about one. Each start and each end looks at all of them, so it is read once
 * for each version.
 *
 * @param end when it was created, if it has no end
 * @param disposable whether it is over, and {@link Retention} may delete it
 */
record Past(
        KubeObject run,
        String name,
        String test,
        Instant created,
        int number,
        Standing standing,
        Instant end,
        boolean failed,
        boolean disposable)
        implements Comparable<Past> {
    static Past of(KubeObject run) {
        return run.derive(Past.class, Past::read);
    }

    private static Past read(KubeObject run) {
        Execution execution = Runs.executionOf(run);
        Instant created = run.created();
        // One that somebody named is theirs to delete: a GitOps tool would make it again, and so run it again.
        boolean ours = run.label(Runs.RUN_ID).isPresent()
                || !run.text("/metadata/generateName").isEmpty();
        return new Past(
                run,
                run.name(),
                run.text("/spec/test/name"),
                created,
                execution.number(),
                execution.standing(),
                execution.end().orElse(created),
                run.is("Failed"),
                ours && Runs.isClearedUp(run) && !run.terminating());
    }

    /** In order of creation. */
    @Override
    public int compareTo(Past other) {
        int order = created.compareTo(other.created);
        return order != 0 ? order : name.compareTo(other.name);
    }
}
