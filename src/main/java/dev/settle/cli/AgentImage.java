package dev.settle.cli;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.View;

/** The agent is privileged, so its image has no default: work that needs one stops before any change. */
final class AgentImage {
    private AgentImage() {}

    static void require(Reconciler reconciler, KubeObject object, View view) {
        if (view.agentImage(object).isEmpty() && reconciler.needsAgent(object, view)) {
            throw new BadInputException(object + " needs settle's own image, and none is named. Build and push it with"
                    + " `mvn -Pimage package -Dimage=IMAGE`, then pass --agent-image IMAGE, set SETTLE_AGENT_IMAGE, or run"
                    + " `settle controller install --image IMAGE`");
        }
    }
}
