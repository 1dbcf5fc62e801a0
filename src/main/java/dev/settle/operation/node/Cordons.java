package dev.settle.operation.node;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.stream.Stream;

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

    /** Such a cordon is taken over by whoever finishes the work. One that a success left was meant to stay. */
    static boolean isLeftByAFailure(KubeObject node, KubeObject asking, View view) {
        String[] kindNameUid = node.annotation(KEY).orElse("").split("/", -1);
        return kindNameUid.length == 3
                && !isBy(node, asking)
                && Stream.of(Kinds.OPERATIONS, Kinds.GROUPS, Kinds.TASKS)
                        .flatMap(source -> view.get(source, kindNameUid[1]).stream())
                        .anyMatch(other -> isBy(node, other) && Life.of(other).failed());
    }

    public static List<KubeObject> madeBy(KubeObject root, View view) {
        return Nodes.annotated(KEY, mark(root), view);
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
