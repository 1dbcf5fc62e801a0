package dev.settle.reconcile.engine;

import dev.settle.cluster.Api;
import dev.settle.cluster.Caches;
import dev.settle.reconcile.View;

/** A view outside any engine, for plans and reports. Each source is listed once, and nothing is written. */
public final class Snapshot {
    private Snapshot() {}

    public static View of(Api api, Settings settings) {
        return new PassView(api, new Caches(api, false), settings, new Memory(), ref -> {});
    }
}
