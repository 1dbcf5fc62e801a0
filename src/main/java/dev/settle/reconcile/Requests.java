package dev.settle.reconcile;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import java.util.Map;
import java.util.TreeMap;

/**
 * What people ask of an object outside its spec: the annotations under {@link #PREFIX}. A GitOps tool does not
 * restore them, and a status counts as current only once it has seen them.
 */
public final class Requests {
    public static final String PREFIX = "settle.dev/";
    /** Any new value asks for failed work to be tried again. */
    public static final String RETRY = PREFIX + "retry";
    /** Asks a run to stop its workloads and end. The value says why. */
    public static final String CANCEL = PREFIX + "cancel";
    /** The image that {@code --agent-image} named, kept so that any driver uses the same one. */
    public static final String AGENT_IMAGE = PREFIX + "agent-image";
    /** The name of a run in reports, where its own changes every time and would have no history. */
    public static final String REPORT_AS = PREFIX + "report-as";

    private Requests() {}

    /** Empty if there are none. */
    public static String digest(KubeObject object) {
        Map<String, String> requests = new TreeMap<>(object.annotations());
        requests.keySet().removeIf(key -> !key.startsWith(PREFIX));
        return requests.isEmpty() ? "" : Names.digest(requests);
    }
}
