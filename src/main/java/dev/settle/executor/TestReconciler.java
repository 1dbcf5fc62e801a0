package dev.settle.executor;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Checks;
import dev.settle.executor.model.Definitions;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Kinds;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.TestSpec;
import dev.settle.executor.pod.TemplateChecks;
import dev.settle.executor.pod.TestJob;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;

/** Says whether a Test could run. It does not run it; each run writes the Test's {@code latestExecution} itself. */
public final class TestReconciler implements Reconciler {
    @Override
    public Definition definition() {
        return Definition.of(Kinds.TEST, TestSpec.class, TestSpec.Status.class)
                .withOlderVersions("v1", "v2")
                .withColumn("Type", "string", ".spec.type")
                .withColumn("Last run", "string", ".status.latestExecution.status");
    }

    @Override
    public List<Problem> check(KubeObject test) {
        return Checks.inTurn(
                test,
                () -> Checks.of(test.spec(TestSpec.class), test.namespace()),
                () -> TemplateChecks.ofRequest(test));
    }

    @Override
    public Step reconcile(KubeObject test, View view) {
        try {
            Definitions definitions = new ViewCatalog(view, test.namespace()).resolve(test, Json.object());
            Recipe recipe = Recipe.of(test.name(), test.namespace(), definitions, Json.object());
            TestJob.of(recipe, Identity.sample(test.namespace()), TestJob.NO_AGENT);
            return Step.settled("Ready", "can run on executor/" + definitions.executorName());
        } catch (CannotRun e) {
            return Step.failed(e.reason(), e.getMessage());
        }
    }
}
