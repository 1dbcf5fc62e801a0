package dev.settle.cli;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** A request for each of many objects, without a round trip's wait for each. */
final class Concurrently {
    private static final int AT_ONCE = 16;

    private Concurrently() {}

    /** The answers, in the order of the items. The first failure is thrown, and stops those that have not begun. */
    static <T, R> List<R> map(List<T> items, Function<T, R> request) {
        if (items.size() < 2) {
            return items.stream().map(request).toList();
        }
        ExecutorService pool = Executors.newFixedThreadPool(Math.min(AT_ONCE, items.size()));
        try {
            List<CompletableFuture<R>> answers = items.stream()
                    .map(item -> CompletableFuture.supplyAsync(() -> request.apply(item), pool))
                    .toList();
            return answers.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pool.shutdownNow();
        }
    }
}
