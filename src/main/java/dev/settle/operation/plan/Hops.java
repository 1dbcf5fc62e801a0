package dev.settle.operation.plan;

import dev.settle.operation.model.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The releases that an upgrade passes through, one for each minor. */
final class Hops {
    /** More than this is far likelier a mistyped version than a wish. */
    private static final int MINOR_LIMIT = 6;

    private Hops() {}

    /**
     * @param oldest the oldest API server
     * @param newest the newest API server
     * @param catchUp whether some kubelet must first be brought to the API servers' minor
     */
    static List<Version> between(Version oldest, Version newest, boolean catchUp, Version target, List<Version> via)
            throws Refusal {
        int minors = target.minor() - oldest.minor();
        if (minors > MINOR_LIMIT) {
            throw new Refusal(target + " is " + minors + " minors ahead of " + oldest
                    + "; one operation crosses at most " + MINOR_LIMIT);
        }
        List<Version> unused = new ArrayList<>(via);
        List<Version> hops = new ArrayList<>();
        for (int minor = oldest.minor(); minor < target.minor(); minor++) {
            Version first = new Version(target.major(), minor, 0);
            Version least = minor == newest.minor() ? newest : minor == oldest.minor() ? oldest : first;
            Optional<Version> chosen = unused.stream()
                    .filter(hop -> hop.major() == first.major() && hop.minor() == first.minor() && !hop.isBefore(least))
                    .findFirst();
            chosen.ifPresent(unused::remove);
            // With API servers at two minors, the older one's minor has been left already.
            boolean needed = minor > oldest.minor() || (minor == newest.minor() && (catchUp || chosen.isPresent()));
            if (needed) {
                hops.add(chosen.orElse(least));
            }
        }
        // One that the cluster has passed is no mistake: the same spec must do for an upgrade that is half done.
        unused.removeIf(hop -> !newest.isBefore(hop));
        if (!unused.isEmpty()) {
            throw new Refusal("via " + unused.get(0) + " is not on the way from " + oldest + " to " + target
                    + "; give at most one release for each minor before the last");
        }
        hops.add(target);
        return hops;
    }
}
