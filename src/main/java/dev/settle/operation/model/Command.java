package dev.settle.operation.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Json;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of a task. Exactly one field is set. The misspellings are the wire format. */
public record Command(
        @Doc("Proves that the agent starts and that the node has what an upgrade needs.")
        Action.@Nullable Preflight preflight,

        @Doc("Saves /etc/kubernetes and a stacked etcd on the node.")
        Action.@Nullable Plain backup,

        @Doc("Renews certificates and restarts the static pods that use them.")
        Action.@Nullable Renew kubeadmRenewCertificates,

        @Doc("Runs kubeadm upgrade plan and kubeadm upgrade apply.")
        Action.@Nullable Kubeadm kubeadmUpgradeApply,

        @Doc("Runs kubeadm upgrade node.") Action.@Nullable Kubeadm kubeadmUpgradeNode,
        @Doc("Cordons nodes and evicts their pods.") Action.@Nullable OnNodes kubectlDrain,
        @Doc("Undoes a cordon that settle made.") Action.@Nullable OnNodes kubectlUncordon,
        @Doc("Installs kubeadm.") Action.@Nullable Release upgradeKubeadm,

        @Doc("Installs the kubelet and kubectl, and restarts the kubelet.")
        Action.@Nullable Release upgradeKubeletAndKubeactl,

        @Doc("Confirms that kubeadm has upgraded kube-proxy.")
        Action.@Nullable KubeProxy kubeadmUpgradeKubeProxy,

        @Doc("Runs a program on the node, as root.") Action.@Nullable Exec exec,
        @Doc("Succeeds.") Action.@Nullable Plain pass,
        @Doc("Fails.") Action.@Nullable Plain fail,
        @Doc("Lets time pass.") @JsonProperty("wait") Action.@Nullable Wait waiting) {

    public enum Type {
        PREFLIGHT("preflight", Command::preflight),
        BACKUP("backup", Command::backup),
        RENEW("kubeadmRenewCertificates", Command::kubeadmRenewCertificates),
        UPGRADE_APPLY("kubeadmUpgradeApply", Command::kubeadmUpgradeApply),
        UPGRADE_NODE("kubeadmUpgradeNode", Command::kubeadmUpgradeNode),
        DRAIN("kubectlDrain", Command::kubectlDrain),
        UNCORDON("kubectlUncordon", Command::kubectlUncordon),
        KUBEADM("upgradeKubeadm", Command::upgradeKubeadm),
        KUBELET("upgradeKubeletAndKubeactl", Command::upgradeKubeletAndKubeactl),
        KUBE_PROXY("kubeadmUpgradeKubeProxy", Command::kubeadmUpgradeKubeProxy),
        EXEC("exec", Command::exec),
        PASS("pass", Command::pass),
        FAIL("fail", Command::fail),
        WAIT("wait", Command::waiting);

        private final String key;

        @SuppressWarnings("ImmutableEnumChecker") // An accessor has no state.
        private final Function<Command, @Nullable Action> field;

        Type(String key, Function<Command, @Nullable Action> field) {
            this.key = key;
            this.field = field;
        }

        public String key() {
            return key;
        }

        /** Whether an agent carries it out. */
        public boolean onHost() {
            return switch (this) {
                case PREFLIGHT, BACKUP, RENEW, UPGRADE_APPLY, UPGRADE_NODE, KUBEADM, KUBELET, EXEC -> true;
                case DRAIN, UNCORDON, KUBE_PROXY, PASS, FAIL, WAIT -> false;
            };
        }

        /** Whether it can take a node, or what runs there, out of service. */
        public boolean disrupts() {
            return switch (this) {
                case RENEW, UPGRADE_APPLY, UPGRADE_NODE, DRAIN, KUBEADM, KUBELET, EXEC -> true;
                case PREFLIGHT, BACKUP, UNCORDON, KUBE_PROXY, PASS, FAIL, WAIT -> false;
            };
        }

        public Command with(Action action) {
            return Json.bind(Json.object(key, action), Command.class);
        }
    }

    public List<Type> types() {
        return Stream.of(Type.values())
                .filter(type -> type.field.apply(this) != null)
                .toList();
    }

    /** Of a command that has passed its checks. */
    public Type type() {
        return types().get(0);
    }

    public Action action() {
        return Objects.requireNonNull(type().field.apply(this));
    }

    public <T extends Action> T as(Class<T> shape) {
        return shape.cast(action());
    }
}
