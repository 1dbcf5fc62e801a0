package dev.settle.kubebench;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.SpecChecks;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;

/** Takes a KubebenchJob from its start to its verdict, once. */
public final class KubebenchReconciler implements Reconciler {
    private static final Definition DEFINITION = Definition.of(
                    Kubebench.KIND, KubebenchSpec.class, KubebenchStatus.class, Trait.RUNS_ONCE, Trait.ANNOUNCED)
            .withColumn("Phase", "string", ".status.phase")
            .withColumn("Engine", "string", ".status.engine")
            .withOlderVersions("v1alpha1", "kubebench.operator/v1");

    @Override
    public Definition definition() {
        return DEFINITION;
    }

    @Override
    public List<Problem> check(KubeObject job) {
        return SpecChecks.of(job);
    }

    @Override
    public Step reconcile(KubeObject job, View view) {
        KubebenchStatus status = job.status(KubebenchStatus.class);
        if (status.over()) {
            return finished(job, status);
        } else if (job.terminating()) {
            return Step.working("Deleting", "its workloads are deleted with it");
        } else if (status.setup() == null) {
            return new Preparation(job, view).step();
        }
        Ledger ledger = new Ledger(job, view.now());
        Experiment experiment = Preparation.recorded(job);
        return experiment.engine() == Engine.ARGO
                ? new ArgoRun(experiment, ledger, view).step()
                : new JobsRun(experiment, ledger, view).step();
    }

    /** It reads nothing, so whatever becomes of its Workflow or its Jobs, it never runs again. */
    private static Step finished(KubeObject job, KubebenchStatus status) {
        if (Ledger.isEdited(job) && !Ledger.SPEC_CHANGED.equals(status.reason())) {
            return Step.failed(
                    Ledger.SPEC_CHANGED,
                    "the spec was changed after the job had finished; run it with settle apply --rerun");
        }
        return Ledger.verdict(status);
    }

    @Override
    public boolean needsAgent(KubeObject job, View view) {
        KubebenchStatus status = job.status(KubebenchStatus.class);
        return status.setup() == null && !status.over() && new Preparation(job, view).needsAgent();
    }

    @Override
    public List<String> preview(KubeObject job, View view) {
        KubebenchStatus status = job.status(KubebenchStatus.class);
        return status.setup() == null && !status.over()
                ? new Preparation(job, view).preview()
                : Reconciler.super.preview(job, view);
    }
}
