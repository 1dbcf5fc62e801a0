package dev.settle.serve.install;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Permission.Scope;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.engine.Access;
import dev.settle.serve.Selection;
import java.util.ArrayList;
import java.util.List;

/** The account of a pipeline that makes one-shot runs, with no controller's help. */
public final class CiRole {
    private static final String ACCOUNT = "settle-ci";

    private CiRole() {}

    /** @param namespace where the account and the namespaced objects live */
    public static List<KubeObject> of(Selection selection, String namespace, String systemNamespace) {
        List<Permission> permissions = new ArrayList<>();
        for (Feature feature : selection.features()) {
            // The right to drive a Shim or an Operation is root on every node, so it must be asked for by name.
            if (selection.narrowed() || Selection.isNamespaced(feature)) {
                permissions.addAll(toRun(feature));
            }
        }
        return Rbac.account(
                Rbac.SERVICE_ACCOUNT.ref(namespace, ACCOUNT),
                ACCOUNT + "-" + namespace,
                permissions,
                systemNamespace,
                namespace);
    }

    private static List<Permission> toRun(Feature feature) {
        List<Permission> permissions = new ArrayList<>(Access.toDrive(feature));
        for (Reconciler reconciler : feature.reconcilers()) {
            Kind kind = reconciler.definition().kind();
            permissions.add(Permission.to(
                    kind.namespaced() ? Scope.OBJECT_NAMESPACE : Scope.CLUSTER, kind, "create", "patch", "delete"));
        }
        // Namespaced work stays in its namespace, at the price of whatever it can do without.
        if (Selection.isNamespaced(feature)) {
            permissions.removeIf(permission -> permission.scope() != Scope.OBJECT_NAMESPACE && !permission.required());
        }
        return permissions;
    }
}
