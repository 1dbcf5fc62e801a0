package dev.settle.queue.observe;

import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.queue.model.Absence;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What one pass lists, and what it could not. A kind that cannot be listed is never taken for an empty one. */
public final class Survey {
    private static final int MOST_WARNINGS = 50;
    /** Discovery can lack a kind for a moment, as when an API server has just started. */
    private static final Duration ABSENCE_PATIENCE = Duration.ofMinutes(5);
    /** Every cluster has these, so the longest lists need not wait for discovery. */
    private static final List<Kind> BUILT_IN = List.of(Kind.POD, Kind.NODE, Kind.JOB, Kind.NAMESPACE);

    private final View view;
    private final String homeNamespace;
    private final Instant lastSync;
    private final List<Absence> earlierAbsences;
    private final Departures departures;
    private final Set<String> departed = new HashSet<>();
    private final Set<Watched> unserved = new HashSet<>();
    private final Map<String, Absence> absences = new TreeMap<>();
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

    /**
     * @param homeNamespace where to look for the kinds that may not be listed across the cluster; may be empty
     * @param lastSync until when the stored rows are known to have held
     * @param earlierAbsences those that the last sync found
     * @param departures are listed as if they were still there
     */
    public Survey(
            View view, String homeNamespace, Instant lastSync, List<Absence> earlierAbsences, Departures departures) {
        this.departures = departures;
        this.view = view;
        this.homeNamespace = homeNamespace;
        this.lastSync = lastSync;
        this.earlierAbsences = earlierAbsences;
    }

    public View view() {
        return view;
    }

    public Listing list(Watched watched) {
        return listings.computeIfAbsent(watched, this::read);
    }

    /** Whether a stored object of this kind and namespace that was not listed is gone. */
    public boolean confirmsLoss(Watched watched, String namespace) {
        Listing listing = list(watched);
        if (!unserved.contains(watched)) {
            return listing.covers(namespace);
        }
        Absence absence = absences.computeIfAbsent(
                nameOf(watched),
                kind -> earlierAbsences.stream()
                        .filter(earlier -> earlier.kind().equals(kind))
                        .findFirst()
                        .orElse(new Absence(kind, lastSync, view.now().truncatedTo(ChronoUnit.SECONDS))));
        Instant limit = absence.since().plus(ABSENCE_PATIENCE);
        boolean gone = view.hasPassed(limit);
        if (!gone) {
            warn(absence.kind() + " is no longer served; what is stored of it counts as deleted if that still holds at "
                    + limit);
        }
        return gone;
    }

    /** Until when the stored objects of this kind are known to have been as they are stored. */
    public Instant lastSeen(Watched watched) {
        Absence absence = absences.isEmpty() ? null : absences.get(nameOf(watched));
        return absence == null ? lastSync : absence.lastSeen();
    }

    public List<Absence> absences() {
        return List.copyOf(absences.values());
    }

    private static String nameOf(Watched watched) {
        return watched.plural() + "." + watched.group();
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
            unserved.add(watched);
            // No pass would take these up, and they would keep the place of others.
            departures.of(watched).forEach(last -> departures.forget(last.uid()));
            return new Listing(List.of(), true, "");
        }
        Source all = served.get();
        try {
            if (view.canSee(all)) {
                return new Listing(withDeparted(watched, all), true, "");
            } else if (all.kind().namespaced() && !homeNamespace.isEmpty() && view.canSee(all.in(homeNamespace))) {
                warn(all + " may be listed only in namespace " + homeNamespace);
                return new Listing(withDeparted(watched, all.in(homeNamespace)), false, homeNamespace);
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

    /** They come first, so that a job that has taken the name of one of them wins. */
    private List<KubeObject> withDeparted(Watched watched, Source source) {
        List<KubeObject> listed = view.list(source);
        // Asked after the list, which may then still hold one; asked before, one could be in neither.
        List<KubeObject> gone = departures.of(watched);
        if (gone.isEmpty()) {
            return listed;
        }
        List<KubeObject> all = new ArrayList<>(gone);
        Set<String> names = new HashSet<>();
        for (KubeObject last : gone) {
            departed.add(last.uid());
            names.add(last.name());
        }
        for (KubeObject object : listed) {
            if (!names.contains(object.name()) || !departed.contains(object.uid())) {
                all.add(object);
            }
        }
        return all;
    }

    /** The UIDs of the objects that were listed although they are gone. */
    public Set<String> departed() {
        return departed;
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
