package dev.settle.shim;

import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.job.ControlPlaneTurn;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A node as Shims see it. It is read once for each version of the node, however many Shims there are.
 *
 * @param records by the Shim's name
 * @param unfit why no shim can run here, if none can
 */
record ShimNode(
        KubeObject object,
        String architecture,
        String runtime,
        boolean ready,
        boolean controlPlane,
        Optional<String> unfit,
        Map<String, NodeRecord> records) {

    static final Source NODES = Source.of(Kind.NODE)
            .keeping(Fields.of(
                    "spec.taints",
                    "status.conditions.type",
                    "status.conditions.status",
                    "status.nodeInfo.architecture",
                    "status.nodeInfo.operatingSystem",
                    "status.nodeInfo.containerRuntimeVersion"));

    static ShimNode of(KubeObject node) {
        return node.derive(ShimNode.class, ShimNode::read);
    }

    private static ShimNode read(KubeObject node) {
        Map<String, NodeRecord> records = new HashMap<>();
        node.annotations().forEach((key, text) -> {
            if (key.startsWith(NodeRecord.PREFIX)) {
                NodeRecord.parse(text)
                        .ifPresent(record -> records.put(key.substring(NodeRecord.PREFIX.length()), record));
            }
        });
        String system = node.text("/status/nodeInfo/operatingSystem");
        String runtime = node.text("/status/nodeInfo/containerRuntimeVersion");
        String unfit = null;
        if (!system.isEmpty() && !system.equalsIgnoreCase("linux")) {
            unfit = "it runs " + system + ", and shims are for Linux";
        } else if (!runtime.isEmpty() && !runtime.startsWith("containerd:")) {
            unfit = "it runs " + runtime + ", and shims are for containerd";
        }
        return new ShimNode(
                node,
                node.text("/status/nodeInfo/architecture"),
                runtime,
                node.is("Ready"),
                // k3s and rke2 can have nodes that run only etcd.
                ControlPlaneTurn.isControlPlane(node)
                        || node.label("node-role.kubernetes.io/etcd").isPresent(),
                Optional.ofNullable(unfit),
                Map.copyOf(records));
    }

    String name() {
        return object.name();
    }

    Optional<NodeRecord> recordOf(Shim shim) {
        return Optional.ofNullable(records.get(shim.name()));
    }
}
