package dev.settle.shim;

import dev.settle.cluster.Kind;
import dev.settle.host.Agent;
import dev.settle.job.Jobs;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Permission.Scope;
import dev.settle.reconcile.Reconciler;
import dev.settle.shim.agent.ShimAgent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Replaces runtime-class-manager. */
public final class ShimFeature implements Feature, Agent.Provider {
    @Override
    public String name() {
        return "shim";
    }

    @Override
    public List<Reconciler> reconcilers() {
        return Stream.of(ShimApi.values()).<Reconciler>map(ShimReconciler::new).toList();
    }

    @Override
    public List<Permission> permissions() {
        List<Permission> permissions = new ArrayList<>(Jobs.permissions(Scope.SYSTEM_NAMESPACE));
        permissions.add(Permission.to(Scope.CLUSTER, Kind.NODE, "get", "list", "watch", "patch"));
        permissions.add(
                Permission.to(Scope.CLUSTER, Kind.RUNTIME_CLASS, "get", "list", "watch", "create", "patch", "delete"));
        // Only a removal looks for pods that use the runtime.
        permissions.add(Permission.toRead(Scope.CLUSTER, Kind.POD).optional());
        permissions.add(Permission.toRead(Scope.SYSTEM_NAMESPACE, Kind.LEASE));
        Stream.of(ShimApi.values()).forEach(api -> permissions.add(Permission.to(Scope.CLUSTER, api.kind(), "patch")));
        return permissions;
    }

    @Override
    public List<Agent<?>> agents() {
        return List.of(new ShimAgent());
    }
}
