package dev.settle.reconcile;

import dev.settle.cluster.KubeObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A source's objects at one instant, as a {@link Grouping} sorts them. The lists hold only until the pass ends. */
public final class Groups<G, T> {
    private static final Comparator<KubeObject> ORDER =
            Comparator.comparing(KubeObject::namespace).thenComparing(KubeObject::name);

    private final Grouping<G, T> grouping;
    private final Map<G, Group<T>> groups = new HashMap<>();
    private final IdentityHashMap<KubeObject, Collection<G>> memberships = new IdentityHashMap<>();
    private List<KubeObject> objects = List.of();

    /** Two lists in step, so that a member is found by its name and handed out as its reading. */
    private record Group<T>(List<KubeObject> members, List<T> readings) {}

    public Groups(Grouping<G, T> grouping) {
        this.grouping = grouping;
    }

    /** In order of namespace and name. */
    public List<T> of(G name) {
        Group<T> group = groups.get(name);
        return group == null ? List.of() : Collections.unmodifiableList(group.readings());
    }

    /** For views. If the grouping throws, this is of no further use. */
    @SuppressWarnings("ReferenceEquality") // A cache hands out one instance for as long as an object stands still.
    public Groups<G, T> update(List<KubeObject> now) {
        int old = 0;
        for (KubeObject object : now) {
            while (old < objects.size() && objects.get(old) != object && ORDER.compare(objects.get(old), object) <= 0) {
                remove(objects.get(old++));
            }
            if (old < objects.size() && objects.get(old) == object) {
                old++;
            } else {
                add(object);
            }
        }
        objects.subList(old, objects.size()).forEach(this::remove);
        objects = now;
        return this;
    }

    private void add(KubeObject object) {
        T reading = grouping.read(object);
        Collection<G> names = grouping.groupsOf(reading);
        memberships.put(object, names);
        for (G name : names) {
            Group<T> group = groups.computeIfAbsent(name, any -> new Group<>(new ArrayList<>(), new ArrayList<>()));
            int place = -placeOf(object, group.members()) - 1;
            group.members().add(place, object);
            group.readings().add(place, reading);
        }
    }

    private void remove(KubeObject object) {
        for (G name : Objects.requireNonNull(memberships.remove(object))) {
            Group<T> group = Objects.requireNonNull(groups.get(name));
            int place = placeOf(object, group.members());
            group.members().remove(place);
            group.readings().remove(place);
            if (group.members().isEmpty()) {
                groups.remove(name);
            }
        }
    }

    /** As {@link Collections#binarySearch}. The first pass only appends, and is spared the search. */
    private static int placeOf(KubeObject object, List<KubeObject> members) {
        return members.isEmpty() || ORDER.compare(members.get(members.size() - 1), object) < 0
                ? -members.size() - 1
                : Collections.binarySearch(members, object, ORDER);
    }
}
