package dev.settle.job;

import dev.settle.cluster.KubeObject;

/** The sandbox's mark on each of its nodes, and on each pod with a container that it did not really run. */
public final class Simulated {
    public static final String ANNOTATION = "settle.dev/simulated";

    private Simulated() {}

    public static boolean marks(KubeObject object) {
        return object.annotation(ANNOTATION).filter("true"::equals).isPresent();
    }
}
