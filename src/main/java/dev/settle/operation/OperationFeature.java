package dev.settle.operation;

import dev.settle.cluster.Kind;
import dev.settle.host.Agent;
import dev.settle.job.Jobs;
import dev.settle.operation.agent.OperationAgent;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.node.Budgets;
import dev.settle.operation.node.ControlPlane;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Reconciler;
import java.util.ArrayList;
import java.util.List;

/** Upgrades, certificate renewal and custom workflows, in place of the kubeadm operator. */
public final class OperationFeature implements Feature, Agent.Provider {
    @Override
    public String name() {
        return "operation";
    }

    @Override
    public List<Reconciler> reconcilers() {
        return List.of(new OperationReconciler(), new GroupReconciler(), new TaskReconciler());
    }

    @Override
    public List<Agent<?>> agents() {
        return List.of(new OperationAgent());
    }

    @Override
    public List<Permission> permissions() {
        Permission.Scope cluster = Permission.Scope.CLUSTER;
        List<Permission> permissions = new ArrayList<>(Jobs.permissions(Permission.Scope.SYSTEM_NAMESPACE));
        permissions.addAll(List.of(
                Permission.to(cluster, Kinds.OPERATION, "get", "list", "watch", "patch"),
                Permission.to(cluster, Kinds.GROUP, "get", "list", "watch", "create", "patch", "delete"),
                Permission.to(cluster, Kinds.TASK, "get", "list", "watch", "create", "patch", "delete"),
                Permission.to(cluster, Kind.NODE, "get", "list", "watch", "patch"),
                Permission.toRead(cluster, Kind.POD),
                Permission.to(cluster, Kind.POD, "create").on("eviction"),
                Permission.toRead(cluster, Budgets.KIND),
                Permission.toRead(cluster, ControlPlane.DAEMON_SET).optional(),
                Permission.to(
                        Permission.Scope.SYSTEM_NAMESPACE,
                        Kind.LEASE,
                        "get",
                        "list",
                        "watch",
                        "create",
                        "patch",
                        "delete")));
        return permissions;
    }
}
