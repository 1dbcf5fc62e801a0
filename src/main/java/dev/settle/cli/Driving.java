package dev.settle.cli;

import dev.settle.cli.print.Progress;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Caches;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.job.Lanes;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Sync;
import dev.settle.reconcile.engine.Ending;
import dev.settle.reconcile.engine.Leases;
import dev.settle.reconcile.engine.OneShot;
import dev.settle.reconcile.engine.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the engine for a command, and tells the user how that ended. */
final class Driving {
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(25);

    private final Session session;
    private final Terminal terminal;
    private final Instant deadline;
    private @Nullable Rights rights;
    boolean cancelOnStop;
    /** False for a command that starts new work each time, and says itself how to carry on. */
    boolean resumesWhenRepeated = true;

    boolean bars = true;

    Driving(Session session, RunOptions options) {
        this.session = session;
        this.terminal = session.terminal();
        this.deadline = Instant.now().plus(options.limit());
    }

    Rights rights() {
        if (rights == null) {
            rights = new Rights(session.api(), session.settings());
        }
        return rights;
    }

    Result drive(List<KubeObject> objects, boolean removing) {
        return drive(objects, new Caches(session.api(), true), removing);
    }

    /** @param removing whether the objects are meant to go; otherwise one that goes has not settled */
    Result drive(List<KubeObject> objects, Caches caches, boolean removing) {
        Ending ending = driveOrFollow(objects, caches, timeLeft(), terminal.interruption());
        List<Report> reports = ending.reports().stream()
                .map(report -> removing ? report : Report.lost(report))
                .toList();
        session.reports().add(reports);
        ending.leftOver()
                .forEach(report ->
                        terminal.say(report.ref() + ": " + report.outcome().message()));
        if (ending.cause() == Ending.Cause.FINISHED) {
            return explained(Result.of(reports));
        }
        String stop = ending.cause() == Ending.Cause.TIMED_OUT ? "timed out" : "interrupted";
        if (cancelOnStop) {
            return new Result(Exit.UNFINISHED, cancel(objects, reports, stop));
        }
        Result result = explained(Result.of(reports));
        terminal.say(stop + "; the work so far is kept"
                + (resumesWhenRepeated ? ". Run the same command again to carry on" : ""));
        return ending.cause() == Ending.Cause.INTERRUPTED ? new Result(Exit.UNFINISHED, reports) : result;
    }

    Result sync(List<Sync> syncs) {
        try (Progress progress = new Progress(terminal, bars)) {
            Ending ending = oneShot(progress, terminal.interruption()).sync(syncs, timeLeft());
            progress.close();
            session.reports().add(ending.reports());
            return explained(Result.of(ending.reports()));
        }
    }

    private Ending driveOrFollow(
            List<KubeObject> objects, Caches caches, Duration limit, CompletableFuture<Void> interrupt) {
        Rights known = rights();
        try (caches;
                Progress progress = new Progress(terminal, bars)) {
            OneShot run = oneShot(progress, interrupt);
            Optional<String> controller = known.knowsMissing() ? known.controller() : Optional.empty();
            if (controller.isPresent()) {
                return run.follow(objects, controller.get(), limit);
            }
            Ending ending = run.drive(objects, caches, limit, known::requireToDrive);
            boolean forbidden = ending.reports().stream().anyMatch(report -> report.state() == Report.State.FAULT)
                    && objects.stream()
                            .anyMatch(object -> !known.missingToDrive(object).isEmpty());
            return forbidden
                    ? known.controller()
                            .map(leader -> run.follow(objects, leader, limit))
                            .orElse(ending)
                    : ending;
        }
    }

    private List<Report> cancel(List<KubeObject> objects, List<Report> reports, String why) {
        Set<Ref> open = reports.stream()
                .filter(report -> !report.isFinal())
                .map(Report::ref)
                .collect(Collectors.toSet());
        List<KubeObject> running = Lanes.lastFirst(objects).stream()
                .filter(object ->
                        Features.reconcilerOf(object.kind()).definition().is(Trait.RUNS_ONCE))
                .filter(object -> open.contains(object.ref()))
                .toList();
        terminal.say(why + "; cancelling (--keep-running would leave the workloads running)");
        try {
            List<KubeObject> asked =
                    Run.inTurn(running, object -> Run.annotate(session.api(), object, Map.of(Requests.CANCEL, why)));
            List<Report> after = driveOrFollow(
                            asked, new Caches(session.api(), true), CANCEL_PATIENCE, new CompletableFuture<>())
                    .reports();
            session.reports().add(after);
            after.stream()
                    .filter(report -> !report.isFinal())
                    .forEach(report -> terminal.say(report.ref() + " has not stopped yet: "
                            + report.outcome().message()));
            Map<Ref, Report> later = after.stream().collect(Collectors.toMap(Report::ref, report -> report));
            return reports.stream()
                    .map(report -> later.getOrDefault(report.ref(), report))
                    .toList();
        } catch (ApiException e) {
            terminal.say("error: could not cancel, so the workloads may still be running: " + e.getMessage());
            return reports;
        }
    }

    private Result explained(Result result) {
        for (Report report : result.reports()) {
            Exit exit = Result.exitOf(report);
            if (exit != Exit.SETTLED) {
                boolean failed = exit == Exit.COULD_NOT_WORK
                        || (report.outcome() instanceof Outcome.Failed
                                && !report.outcome().reason().equals("Cancelled"));
                terminal.say((failed ? "error: " : "") + report.ref() + ": "
                        + report.outcome().message().replace("\n", "\n  "));
            }
        }
        return result;
    }

    private OneShot oneShot(Progress progress, CompletableFuture<Void> interrupt) {
        return new OneShot(
                session.api(),
                Features.all(),
                session.settings().from(session.api().distance()),
                Leases.identity("one-shot", terminal.environment()),
                progress,
                interrupt);
    }

    private Duration timeLeft() {
        return Duration.between(Instant.now(), deadline);
    }
}
