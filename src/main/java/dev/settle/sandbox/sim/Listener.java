package dev.settle.sandbox.sim;

import dev.settle.cluster.Cache;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Hears each version in a cache, and whether its object is gone. The cache is locked meanwhile. */
record Listener(BiConsumer<KubeObject, Boolean> each) implements Cache.Watcher {
    static void to(Cache cache, BiConsumer<KubeObject, Boolean> each) {
        cache.subscribeFromStart(new Listener(each));
    }

    @Override
    public void saw(KubeObject version, boolean gone) {
        each.accept(version, gone);
    }

    @Override
    public void changed(@Nullable Ref ref) {}
}
