package dev.settle.executor;

import dev.settle.cluster.Kind;
import dev.settle.executor.content.ContentAgent;
import dev.settle.executor.model.Kinds;
import dev.settle.host.Agent;
import dev.settle.job.Jobs;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Permission.Scope;
import dev.settle.reconcile.Reconciler;
import java.util.List;
import java.util.stream.Stream;

/** Executors, Tests and their runs. Rights in one namespace are enough. */
public final class ExecutorFeature implements Feature, Agent.Provider {
    @Override
    public String name() {
        return "executor";
    }

    @Override
    public List<Reconciler> reconcilers() {
        return List.of(new ExecutorReconciler(), new TestReconciler(), new TestExecutionReconciler());
    }

    @Override
    public List<Permission> permissions() {
        Scope own = Scope.OBJECT_NAMESPACE;
        Stream<Permission> more = Stream.of(
                Permission.to(own, Kinds.RUN, "delete"),
                Permission.to(own, Kind.CONFIG_MAP, "get", "create"),
                Permission.to(own, Kind.SECRET, "get", "create").optional(),
                Permission.to(own, Kind.JOB, "patch").optional(),
                Permission.to(own, Kinds.TEMPLATE, "get").optional(),
                Permission.to(own, Kinds.SOURCE, "get").optional());
        return Stream.concat(Jobs.permissions(own).stream(), more).toList();
    }

    @Override
    public List<Agent<?>> agents() {
        return List.of(new ContentAgent());
    }
}
