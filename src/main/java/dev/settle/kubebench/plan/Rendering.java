package dev.settle.kubebench.plan;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.job.Sizes;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The objects that an experiment would create, with no cluster to ask. */
public final class Rendering {
    /** Argo's own limit for a Workflow. It also leaves a Job's pod room for what admission adds. */
    private static final int CHILD_KIB = 1024;

    private Rendering() {}

    /** With no cluster to say otherwise, the engine is Argo and a queue is Kueue's. */
    public static Experiment offline(KubeObject job, Optional<String> agentImage) {
        KubebenchSpec spec = job.spec(KubebenchSpec.class);
        Engine engine = Objects.requireNonNullElse(spec.engine(), Engine.ARGO);
        return Experiment.of(job, KubebenchConfig.NONE, engine, spec.queue(), agentImage.orElse(null));
    }

    /** Variables that only a run can fill in, such as outputs, stay as they are. */
    public static List<KubeObject> of(Experiment experiment) {
        List<KubeObject> objects = new ArrayList<>();
        List<Stage> stages = Stages.of(experiment);
        stages.forEach(stage -> Stages.secret(experiment, stage).ifPresent(objects::add));
        if (experiment.engine() == Engine.ARGO) {
            objects.add(Workflows.of(experiment));
        } else {
            stages.forEach(stage -> objects.add(StageJobs.of(experiment, stage, Map.of())));
        }
        return objects;
    }

    /** Those that would be too large to store. */
    static List<Problem> problems(Experiment experiment) {
        try {
            return of(experiment).stream()
                    .flatMap(child -> tooLarge(child).stream())
                    .limit(1)
                    .toList();
        } catch (BadInputException e) {
            return List.of(new Problem("spec", "a task " + e.getMessage()));
        }
    }

    public static List<Problem> tooLarge(KubeObject child) {
        return Sizes.over(
                CHILD_KIB,
                "its " + child.kind().name(),
                child,
                "variables, volumes, metrics and workflowAgent are repeated for each use, so pass large text on a volume");
    }
}
