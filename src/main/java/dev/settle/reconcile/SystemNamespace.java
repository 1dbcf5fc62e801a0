package dev.settle.reconcile;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.util.Map;

/** The namespace of agent Jobs, and of the Leases of cluster-scoped objects. */
public final class SystemNamespace {
    private SystemNamespace() {}

    /** Labelled for privileged pods, which the node agent is. */
    public static KubeObject of(String name) {
        return KubeObject.of(Kind.NAMESPACE.ref("", name))
                .managed()
                .withLabels(Map.of("pod-security.kubernetes.io/enforce", "privileged"));
    }

    /** Whether it is known to be missing. Someone who may not look can still have the right to work in it. */
    public static boolean isMissing(Api api, String name) {
        try {
            return api.get(of(name).ref()).isEmpty();
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return false;
            }
            throw e;
        }
    }

    /** One that exists is left as it is: its labels are its owner's decision. */
    public static void create(Api api, String name) {
        try {
            api.create(of(name));
        } catch (ApiException e) {
            if (!e.isConflict()) {
                throw e;
            }
        }
    }
}
