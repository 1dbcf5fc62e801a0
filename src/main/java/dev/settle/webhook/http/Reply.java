package dev.settle.webhook.http;

import java.time.Duration;
import java.util.Set;

/**
 * What came of one attempt.
 *
 * @param detail for a status: it holds nothing of the request or of the answer's text
 * @param retryAfter how long the receiver asked to be left alone; zero if it did not
 * @param text the start of a refusal's body, for whoever ran {@code webhook test}
 */
public record Reply(Verdict verdict, String detail, Duration retryAfter, String text) {
    /** These speak of the one request. Any other refusal would meet the next event too, so nothing is skipped. */
    private static final Set<Integer> ABOUT_THE_EVENT = Set.of(400, 409, 413, 414, 422, 431);

    public enum Verdict {
        ACCEPTED,
        /** The receiver or the way to it is at fault. */
        TRY_AGAIN,
        /** This event will never be taken as it is. */
        REJECTED,
        /** The receiver asks never to be called again. */
        GONE
    }

    public static Reply of(Verdict verdict, String detail) {
        return new Reply(verdict, detail, Duration.ZERO, "");
    }

    public static Reply of(int status, Duration retryAfter, String text) {
        String detail = "HTTP " + status + (status / 100 == 3 ? " (redirects are not followed)" : "");
        return new Reply(verdict(status), detail, retryAfter, text);
    }

    private static Verdict verdict(int status) {
        if (status / 100 == 2) {
            return Verdict.ACCEPTED;
        } else if (status == 410) {
            return Verdict.GONE;
        }
        return ABOUT_THE_EVENT.contains(status) ? Verdict.REJECTED : Verdict.TRY_AGAIN;
    }

    @Override
    public String toString() {
        return detail;
    }
}
