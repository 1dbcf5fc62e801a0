package dev.settle.queue.observe;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What one pass lists, and what it could not. A kind that cannot be listed is never taken for an empty one. */
public final class Survey {
    private static final int MOST_WARNINGS = 50;
    /** Every cluster has these, so the longest lists need not wait for discovery. */
    private static final List<Kind> BUILT_IN = List.of(Kind.POD, Kind.NODE, Kind.JOB, Kind.NAMESPACE);

    private final View view;
    private final String homeNamespace;
    private final Map<Watched, Listing> listings = new HashMap<>();
    private final Set<String> warnings = new TreeSet<>();

    /**
     * @param complete whether these are all that there are
     * @param namespace if not, the one in which they are; empty if there is none
     */
    public record Listing(List<KubeObject> objects, boolean complete, String namespace) {
        boolean isBlind() {
            return !complete && namespace.isEmpty();
        }

        /** Whether an object of this namespace that is not here does not exist. */
        public boolean covers(String objectNamespace) {
            return complete || (!namespace.isEmpty() && namespace.equals(objectNamespace));
        }
    }

    /** @param homeNamespace where to look for the kinds that may not be listed across the cluster; may be empty */
    public Survey(View view, String homeNamespace) {
        this.view = view;
        this.homeNamespace = homeNamespace;
    }

    public View view() {
        return view;
    }

    public Listing list(Watched watched) {
        return listings.computeIfAbsent(watched, this::read);
    }

    /** @throws ApiException unless all of them can be listed */
    public List<KubeObject> require(Watched watched) {
        return source(watched).map(view::list).orElse(List.of());
    }

    private Optional<Source> source(Watched watched) {
        return BUILT_IN.stream()
                .filter(kind ->
                        kind.group().equals(watched.group()) && kind.name().equals(watched.kind()))
                .findFirst()
                .or(() -> view.ask(new Query.Served(watched.group(), "", watched.kind())))
                .map(kind -> Source.of(kind).keeping(watched.fields()));
    }

    private Listing read(Watched watched) {
        Optional<Source> served = source(watched);
        if (served.isEmpty()) {
            return new Listing(List.of(), true, "");
        }
        Source all = served.get();
        try {
            if (view.canSee(all)) {
                return new Listing(view.list(all), true, "");
            } else if (all.kind().namespaced() && !homeNamespace.isEmpty() && view.canSee(all.in(homeNamespace))) {
                warn(all + " may be listed only in namespace " + homeNamespace);
                return new Listing(view.list(all.in(homeNamespace)), false, homeNamespace);
            }
            warn(all + " may not be listed");
        } catch (ApiException e) {
            // One custom kind whose conversion webhook is down must not stop the history of all the others.
            if (e.code() < 500 || BUILT_IN.contains(all.kind())) {
                throw e;
            }
            warn(all + " cannot be listed: " + e.getMessage());
        }
        return new Listing(List.of(), false, "");
    }

    public void warn(String warning) {
        if (warnings.size() < MOST_WARNINGS) {
            warnings.add(warning);
        }
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
