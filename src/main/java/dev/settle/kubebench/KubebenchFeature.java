package dev.settle.kubebench;

import dev.settle.cluster.Kind;
import dev.settle.host.Agent;
import dev.settle.job.Jobs;
import dev.settle.kubebench.agent.CleanupAgent;
import dev.settle.kubebench.agent.CreateAgent;
import dev.settle.kubebench.agent.ReportAgent;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Permission.Scope;
import dev.settle.reconcile.Reconciler;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Benchmarks. The controller creates only Jobs and Workflows; users' manifests are created by their own pods. */
public final class KubebenchFeature implements Feature, Agent.Provider {
    @Override
    public String name() {
        return "kubebench";
    }

    @Override
    public List<Reconciler> reconcilers() {
        return List.of(new KubebenchReconciler());
    }

    @Override
    public List<Permission> permissions() {
        List<Permission> permissions = new ArrayList<>(Jobs.permissions(Scope.OBJECT_NAMESPACE));
        permissions.add(Permission.toRead(Scope.OBJECT_NAMESPACE, Kubebench.KIND));
        Stream.of(
                        Permission.to(
                                Scope.OBJECT_NAMESPACE,
                                Kubebench.WORKFLOW,
                                "get",
                                "list",
                                "watch",
                                "create",
                                "patch",
                                "delete"),
                        Permission.to(Scope.OBJECT_NAMESPACE, Kind.CONFIG_MAP, "get"),
                        Permission.to(Scope.OBJECT_NAMESPACE, Kind.SECRET, "get", "create"),
                        Permission.to(Scope.OBJECT_NAMESPACE, Surroundings.LOCAL_QUEUE, "get"),
                        Permission.to(Scope.CLUSTER, Surroundings.VOLCANO_QUEUE, "get"),
                        Permission.to(Scope.CLUSTER, Kind.NODE, "get"))
                .forEach(permission -> permissions.add(permission.optional()));
        return permissions;
    }

    @Override
    public List<Agent<?>> agents() {
        return List.of(new CreateAgent(), new CleanupAgent(), new ReportAgent());
    }
}
