package dev.settle.cluster;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The labels by which GitOps tools know their objects. They would prune a child that inherited one. */
public final class GitOps {
    private static final Pattern TRACKING = Pattern.compile("app\\.kubernetes\\.io/(instance|managed-by)|([^/]*\\.)?"
            + "(argoproj\\.io|fluxcd\\.io|helm\\.sh|k14s\\.io|cattle\\.io|applyset\\.kubernetes\\.io)/.*");

    private GitOps() {}

    /** A sorted copy that the caller may change. */
    public static Map<String, String> withoutTracking(Map<String, String> labels) {
        Map<String, String> kept = new TreeMap<>(labels);
        kept.keySet().removeIf(TRACKING.asMatchPredicate());
        return kept;
    }
}
