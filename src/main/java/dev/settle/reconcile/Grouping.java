package dev.settle.reconcile;

import dev.settle.cluster.KubeObject;
import java.util.Collection;

/**
 * Sorts a source's objects into groups, for passes that come often and care about few of very many objects. Only what
 * has changed since the last pass is read again, provided that the grouping is equal to that pass's: write each as a
 * record, and let it depend on nothing but its components and the object.
 *
 * @param <G> what names a group
 * @param <T> what the groups hold
 */
public interface Grouping<G, T> {
    T read(KubeObject object);

    /** Any number of groups, each once. */
    Collection<G> groupsOf(T reading);
}
