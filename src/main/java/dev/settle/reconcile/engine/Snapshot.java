package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Kind;
import dev.settle.reconcile.View;
import java.util.List;

/** A view outside any engine, for plans and reports. It writes nothing, and is for one thread. */
public final class Snapshot {
    private Snapshot() {}

    public static View of(Api api, Settings settings) {
        return of(api, new Caches(api, false), settings, List.of());
    }

    /** @param unborn kinds whose CRDs are still to be created; they have no objects */
    public static View of(Api api, Caches caches, Settings settings, List<Kind> unborn) {
        PassView view = new PassView(api, caches, settings, new Memory(), ref -> {});
        view.unborn.addAll(unborn);
        return view;
    }
}
