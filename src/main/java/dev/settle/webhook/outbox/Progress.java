package dev.settle.webhook.outbox;

import dev.settle.cluster.Json;
import dev.settle.webhook.http.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far a delivery has come. */
public record Progress(State state, int attempts, @Nullable Attempt last) {
    /** About to be tried for the first time. */
    public static final Progress BEGUN = new Progress(State.Sending, 0, null);

    private static final Progress WAITING = new Progress(State.Waiting, 0, null);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration PAUSE_WITH_NEWS = Duration.ofSeconds(5);

    public enum State {
        Waiting,
        Sending,
        Delivered,
        Failed
    }

    /**
     * @param retryAt when back-off allows the next
     * @param notBefore when the receiver's {@code Retry-After} does
     * @param gone whether the receiver asked never to be called again
     * @param revision of the Webhook that it was made with
     */
    public record Attempt(
            Instant time, String result, Instant retryAt, Instant notBefore, boolean gone, String revision) {}

    static Progress parse(String text) {
        try {
            Progress stored = text.isEmpty() ? WAITING : Json.bind(Json.parse(text), Progress.class);
            return stored.state == null ? WAITING : stored;
        } catch (IllegalArgumentException | DateTimeParseException e) {
            return WAITING;
        }
    }

    /** @param id spreads the retries of different deliveries, and is the same in every process */
    public Progress after(Reply reply, Instant now, String revision, String id) {
        State next = switch (reply.verdict()) {
            case ACCEPTED -> State.Delivered;
            case REJECTED -> State.Failed;
            case TRY_AGAIN, GONE -> State.Sending;
        };
        long millis = Math.min(1000L << Math.min(attempts, 20), LONGEST_PAUSE.toMillis());
        Duration pause = Duration.ofMillis(millis - millis * Math.floorMod((attempts + id).hashCode(), 20) / 100);
        boolean gone = reply.verdict() == Reply.Verdict.GONE;
        Instant notBefore = reply.retryAfter().isZero() ? now : upToSecond(now.plus(reply.retryAfter()));
        return new Progress(
                next,
                attempts + 1,
                new Attempt(now, reply.detail(), upToSecond(now.plus(pause)), notBefore, gone, revision));
    }

    /** Times are stored in whole seconds, and no attempt may come early. */
    private static Instant upToSecond(Instant time) {
        return time.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
    }

    /** The failed attempt that still stands. A changed Webhook is worth a new one at once. */
    public Optional<Attempt> setback(String revision) {
        return Optional.ofNullable(last).filter(attempt -> attempt.revision().equals(revision));
    }

    /**
     * When to try again. News cuts a long back-off short, or else a short run would end without one try.
     *
     * @param news when the last event was recorded, or this process took over
     */
    public static Instant due(Attempt failed, Instant news) {
        Instant soon = failed.time().plus(PAUSE_WITH_NEWS);
        Instant wanted = news.isAfter(failed.time()) && soon.isBefore(failed.retryAt()) ? soon : failed.retryAt();
        return wanted.isBefore(failed.notBefore()) ? failed.notBefore() : wanted;
    }
}
