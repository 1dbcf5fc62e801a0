package dev.settle.executor;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Catalog;
import dev.settle.executor.model.Checks;
import dev.settle.executor.model.ExecutorSpec;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.Text;
import dev.settle.executor.pod.TemplateChecks;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;

/** Says whether an Executor can run tests, or why not. It changes nothing. */
public final class ExecutorReconciler implements Reconciler {
    @Override
    public Definition definition() {
        return Definition.of(Kinds.EXECUTOR, ExecutorSpec.class, Definition.NoStatus.class)
                .withColumn("Types", "string", ".spec.types")
                .withColumn("Image", "string", ".spec.image");
    }

    @Override
    public List<Problem> check(KubeObject executor) {
        return Checks.inTurn(
                executor,
                () -> Checks.of(executor.spec(ExecutorSpec.class)),
                () -> TemplateChecks.ofExecutor(executor));
    }

    @Override
    public Step reconcile(KubeObject executor, View view) {
        try {
            ExecutorSpec spec = executor.spec(ExecutorSpec.class);
            Catalog catalog = new ViewCatalog(view, executor.namespace());
            for (String type : spec.types()) {
                for (KubeObject other : catalog.serving(type)) {
                    if (!other.name().equals(executor.name())) {
                        return Step.failed(
                                "TypeClaimedTwice",
                                "the type " + type + " is also claimed by " + other + "; keep it in one");
                    }
                }
            }
            String reference = Text.first(spec.jobTemplateReference());
            if (!reference.isEmpty()) {
                List<Problem> problems = TemplateChecks.ofWhole(executor, catalog.templateBody(reference, spec));
                if (!problems.isEmpty()) {
                    return Step.failed(
                            "BadTemplate",
                            "template/" + reference + ": " + problems.get(0).message());
                }
            }
            return Step.settled("Ready", "runs " + String.join(", ", spec.types()));
        } catch (CannotRun e) {
            return Step.failed(e.reason(), e.getMessage());
        }
    }
}
