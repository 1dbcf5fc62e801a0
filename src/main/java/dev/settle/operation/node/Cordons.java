package dev.settle.operation.node;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.util.List;

/** Cordons that say who made them, in the same write, so that nobody else's is ever undone. */
public final class Cordons {
    public static final String KEY = "settle.dev/cordoned-by";

    private Cordons() {}

    public static Change cordon(KubeObject node, KubeObject root) {
        return set(node, true, mark(root));
    }

    public static Change uncordon(KubeObject node) {
        return set(node, Json.REMOVE, Json.REMOVE);
    }

    public static boolean isBy(KubeObject node, KubeObject root) {
        return node.annotation(KEY).filter(mark(root)::equals).isPresent();
    }

    public static List<KubeObject> madeBy(KubeObject root, View view) {
        return view.list(Nodes.ALL).stream().filter(node -> isBy(node, root)).toList();
    }

    private static String mark(KubeObject root) {
        return root + "/" + root.uid();
    }

    private static Change set(KubeObject node, Object unschedulable, Object mark) {
        return Change.patch(
                node,
                Json.object(
                        "metadata", Json.object("annotations", Json.object(KEY, mark)),
                        "spec", Json.object("unschedulable", unschedulable)));
    }
}
