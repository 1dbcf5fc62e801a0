package dev.settle.kubebench;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.Stage;
import dev.settle.kubebench.plan.Stages;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Jobs, the Workflow and the Secrets that a job creates. */
final class Children {
    private Children() {}

    /** One as it is at this instant, for when a watch that is behind would lead to a wrong step. */
    static Optional<KubeObject> fresh(Ref ref, View view) {
        return view.ask(new Query.Fetch(ref, Duration.ZERO));
    }

    /** Creates a Job or a Workflow, after those of its stages' Secrets that are not there yet. */
    static Change creating(KubeObject child, Experiment experiment, List<Stage> stages, View view) {
        Stream<KubeObject> secrets = stages.stream()
                .flatMap(stage -> Stages.secret(experiment, stage).stream())
                .filter(secret -> fresh(secret.ref(), view).isEmpty());
        return new Change.InOrder(
                Stream.concat(secrets, Stream.of(child)).map(Change::create).toList());
    }
}
