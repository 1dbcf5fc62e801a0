package dev.settle.cli.print;

import java.util.concurrent.CompletableFuture;

/** Ctrl-C or SIGTERM, and whether anyone is ready to hear it. */
public final class Interrupt {
    private final CompletableFuture<Void> signal = new CompletableFuture<>();
    private volatile boolean heard;

    CompletableFuture<Void> listen() {
        heard = true;
        return signal;
    }

    /** Returns whether the command will end by itself. */
    public boolean send() {
        signal.complete(null);
        return heard;
    }
}
