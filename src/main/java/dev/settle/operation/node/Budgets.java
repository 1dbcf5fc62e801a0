package dev.settle.operation.node;

import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Optional;

/** Disruption budgets. The API server enforces them; reading them says whom to name, and when to ask again. */
public final class Budgets {
    public static final Kind KIND = new Kind("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets", true);

    private static final Source ALL = Source.of(KIND).keeping(Fields.of("spec.selector", "status.disruptionsAllowed"));

    private Budgets() {}

    /** Why the eviction of this pod would be refused now, if that is certain. */
    public static Optional<String> obstacle(KubeObject pod, View view) {
        List<KubeObject> budgets = covering(pod, view);
        // Whether a budget protects a pod that is not Ready is for the server to say.
        if (budgets.isEmpty() || pod.text("/status/phase").equals("Pending")) {
            return Optional.empty();
        } else if (budgets.size() > 1) {
            return Optional.of(subject(pod, budgets) + ", and Kubernetes evicts no pod that has more than one");
        }
        return pod.is("Ready")
                        && budgets.get(0).at("/status/disruptionsAllowed").asInt() < 1
                ? Optional.of(subject(pod, budgets) + ", which allows no disruption now")
                : Optional.empty();
    }

    /** The server's refusal, with the budget's name. */
    static Optional<String> refusal(KubeObject pod, View view) {
        return view.refusal(pod.ref()).map(said -> {
            List<KubeObject> budgets = covering(pod, view);
            return (budgets.isEmpty() ? "pod " + Tenants.name(pod) : subject(pod, budgets)) + ": " + said;
        });
    }

    private static String subject(KubeObject pod, List<KubeObject> budgets) {
        return "pod " + Tenants.name(pod) + " is held by disruption budget " + Tenants.names(budgets);
    }

    private static List<KubeObject> covering(KubeObject pod, View view) {
        return view.where(ALL, "/metadata/namespace", pod.namespace()).stream()
                .filter(budget -> budget.at("/spec/selector").isObject()
                        && budget.derive(Selector.class, read -> Selector.of(read.at("/spec/selector")))
                                .matches(pod))
                .toList();
    }
}
