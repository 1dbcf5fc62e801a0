package dev.settle.queue.store;

import java.io.IOException;

/** The store cannot be opened, read or written. The message is a sentence for people. */
public final class StoreException extends IOException {
    private static final long serialVersionUID = 1L;

    StoreException(String message) {
        super(message);
    }

    StoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
