package dev.settle.kubebench.plan;

import dev.settle.cluster.KubeObject;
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
        Stages.of(experiment).forEach(stage -> Stages.secret(experiment, stage).ifPresent(objects::add));
        if (experiment.engine() == Engine.ARGO) {
            objects.add(Workflows.of(experiment));
        } else {
            Stages.of(experiment).forEach(stage -> objects.add(StageJobs.of(experiment, stage, Map.of())));
        }
        return objects;
    }
}
