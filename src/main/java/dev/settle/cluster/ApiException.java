package dev.settle.cluster;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A request that the API server refused, or that got no answer. The message is a sentence for people. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;
    private final Duration retryAfter;

    /** @param code the HTTP status, or 0 if there was no answer */
    public ApiException(int code, String message, Duration retryAfter, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    public ApiException(int code, String message) {
        this(code, message, Duration.ZERO, null);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public int code() {
        return code;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    public boolean isNotFound() {
        return code == 404;
    }

    /** The object changed since it was read, or already exists. */
    public boolean isConflict() {
        return code == 409;
    }

    public boolean isForbidden() {
        return code == 403;
    }

    /** The caller lacks a right or a login, as against a request that a quota or a policy forbids. */
    public boolean isDenied() {
        return code == 401 || (code == 403 && getMessage().matches("(?s).*User \".*\" cannot .*"));
    }

    /** No answer, an overloaded server or a failing one: the same request may work later. */
    public boolean isTransient() {
        return code == 0 || code == 429 || code >= 500;
    }
}
