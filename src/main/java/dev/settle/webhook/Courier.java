package dev.settle.webhook;

import dev.settle.cluster.Api;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Effect;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import dev.settle.webhook.http.Reply;
import dev.settle.webhook.outbox.Delivery;
import dev.settle.webhook.outbox.Progress;
import dev.settle.webhook.spec.Endpoint;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Decides the next step for the first waiting delivery. Each is marked as begun, sent, and marked with its result
 * before the next is begun; so a crash repeats at most one request, and never out of order.
 *
 * @param waiting at least one
 * @param revision changes whenever the Webhook, or anything that it refers to, does
 */
record Courier(KubeObject webhook, List<Delivery> waiting, Endpoint endpoint, String revision, View view) {
    /** When this process first saw the backlog. The engine keeps the answer for as long as each pass asks. */
    record Arrival() implements Query<Instant> {
        @Override
        public Instant ask(Api api) {
            return api.now().truncatedTo(ChronoUnit.SECONDS);
        }
    }

    Step next() {
        Instant news = news();
        Delivery first = waiting.get(0);
        if (first.state() == Progress.State.Waiting) {
            return working().doing(first.becoming(Progress.BEGUN));
        }
        Send send = new Send(first, endpoint, revision);
        Optional<Effect.Result<Send.Sent>> result = view.result(send);
        if (result.isPresent()) {
            return concluding(first, sent(result.get()));
        }
        Optional<Progress.Attempt> setback = first.progress().setback(revision);
        if (setback.filter(Progress.Attempt::gone).isPresent()) {
            return Step.blocked(
                    "ReceiverGone",
                    backlog()
                            + "; the receiver answered HTTP 410, which means stop. Change the uri, or run: settle webhook replay "
                            + webhook.name() + " -n " + webhook.namespace());
        }
        return setback.isEmpty() || view.hasPassed(Progress.due(setback.get(), news))
                ? working().doing(new Change.Run(send))
                : working();
    }

    private Send.Sent sent(Effect.Result<Send.Sent> result) {
        if (result instanceof Effect.Result.Done<Send.Sent> done) {
            return done.value();
        }
        // The exception's message may quote the request.
        return new Send.Sent(
                Reply.of(Reply.Verdict.TRY_AGAIN, "settle could not make the request; settle webhook test shows why"),
                revision);
    }

    private Step concluding(Delivery first, Send.Sent sent) {
        Reply reply = sent.reply();
        Progress progress = first.progress().after(reply, view.now(), sent.revision(), first.id());
        boolean movesOn = progress.state() != Progress.State.Sending && waiting.size() > 1;
        Step step = working()
                .doing(
                        movesOn
                                ? Change.inOrder(
                                        first.becoming(progress), waiting.get(1).becoming(Progress.BEGUN))
                                : first.becoming(progress));
        if (progress.state() == Progress.State.Failed) {
            return step.warning(
                    "DeliveryFailed", first.describe() + " (" + first.id() + ") is given up: " + reply.detail());
        }
        return progress.state() == Progress.State.Sending && progress.attempts() == 1
                ? step.warning("DeliveryDelayed", first.describe() + " will be tried again: " + reply.detail())
                : step;
    }

    private Instant news() {
        Instant arrival = view.ask(new Arrival());
        Instant newest = waiting.get(waiting.size() - 1).stored().created();
        return newest.isAfter(arrival) ? newest : arrival;
    }

    private Step working() {
        return waiting.get(0)
                .lastAttempt()
                .map(failed -> Step.working("Retrying", backlog() + "; the last attempt failed: " + failed.result()))
                .orElseGet(() -> Step.working("Delivering", backlog()));
    }

    private String backlog() {
        return backlog(waiting);
    }

    static String backlog(List<Delivery> waiting) {
        return (waiting.size() == 1 ? "1 event is waiting: " : waiting.size() + " events are waiting, first ")
                + waiting.get(0).describe();
    }
}
