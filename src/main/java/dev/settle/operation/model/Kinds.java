package dev.settle.operation.model;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Source;

/** The three kinds and their labels, under the names that the kubeadm operator gave them. */
public final class Kinds {
    private static final String API_GROUP = "operator.kubeadm.x-k8s.io";

    public static final Kind OPERATION = kind("Operation", "operations");
    public static final Kind GROUP = kind("RuntimeTaskGroup", "runtimetaskgroups");
    public static final Kind TASK = kind("RuntimeTask", "runtimetasks");

    public static final Source OPERATIONS = Source.of(OPERATION);
    public static final Source GROUPS = Source.of(GROUP);
    public static final Source TASKS = Source.of(TASK);

    public static final String CATEGORY = "kubeadm-operator";
    public static final String OPERATION_LABEL = API_GROUP + "/operation";
    public static final String UID_LABEL = API_GROUP + "/uid";
    public static final String GROUP_LABEL = API_GROUP + "/taskgroup";
    public static final String ORDER_LABEL = API_GROUP + "/order";

    /** Marks what a parent made, so that it is known for a part even if it loses its owner. */
    public static final String PART_LABEL = "settle.dev/part";

    private static final int NAME_LIMIT = 253;

    private Kinds() {}

    private static Kind kind(String name, String plural) {
        return new Kind(API_GROUP, "v1alpha1", name, plural, false);
    }

    /** The name of an operation's group, or of a group's task. */
    public static String childName(KubeObject parent, String suffix) {
        String name = parent.name() + "-" + suffix;
        return name.length() <= NAME_LIMIT ? name : Names.unique(name);
    }
}
