package dev.settle.queue;

import dev.settle.cluster.Durations;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.observe.LiveJob;
import dev.settle.queue.observe.LivePod;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.observe.Watched;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which jobs are deleted from the cluster, and when. Their rows stay.
 *
 * @param namespace empty for all
 * @param all also the jobs that did not ask for it, unless something owns them
 * @param failedTtl for failed and terminated jobs; empty to keep them
 * @param abortedTtl for Volcano jobs that are aborted; empty to keep them
 * @param stuckTtl for pending jobs with a container that cannot start; empty to keep them
 */
public record Collector(
        String namespace,
        boolean all,
        Duration succeededTtl,
        Optional<Duration> failedTtl,
        Optional<Duration> abortedTtl,
        Optional<Duration> stuckTtl) {

    public static final Duration DEFAULT_TTL = Duration.ofMinutes(10);

    static final String TTL_ANNOTATION = "paddleflow/job-ttl-seconds";

    /**
     * A job whose time is up.
     *
     * @param stored whether the store already holds all that is known of it; until then it may not be deleted
     */
    public record Due(KubeObject object, boolean stored, String title, String why) {}

    Optional<Due> due(LiveJob job, JobRow row, boolean stored, Survey survey) {
        KubeObject object = job.object();
        boolean asked = object.label("owner").filter("paddleflow"::equals).isPresent()
                || object.annotation(TTL_ANNOTATION).isPresent();
        // An owner may still read a job's result, or run it again when it goes.
        boolean eligible = asked || (all && object.owner().isEmpty());
        if (!eligible || object.terminating() || !(namespace.isEmpty() || namespace.equals(object.namespace()))) {
            return Optional.empty();
        }
        return clock(job, row, survey)
                .filter(clock -> survey.view().hasPassed(clock.since().plus(clock.ttl())))
                .filter(clock -> seesPods(row, survey))
                .map(clock -> new Due(
                        object,
                        stored,
                        row.title(),
                        clock.state() + " since " + clock.since() + ", kept for " + Durations.format(clock.ttl())));
    }

    /** Its pods go with it, and with them exit codes and hours that could not be stored. */
    private static boolean seesPods(JobRow row, Survey survey) {
        boolean sees = survey.list(Watched.PODS).covers(row.namespace());
        if (!sees) {
            survey.warn("no job is collected in namespace " + row.namespace() + ", whose pods may not be listed");
        }
        return sees;
    }

    private record Clock(String state, Instant since, Duration ttl) {}

    private Optional<Clock> clock(LiveJob job, JobRow row, Survey survey) {
        Instant finished = row.finishedAt();
        // The object decides, not the row: one that was stored as failed may have been restarted since.
        if (finished != null
                && job.state().isFinal()
                && row.status() != Status.PREEMPTED
                && !job.state().is(Status.PREEMPTED)) {
            Instant since = job.finished().filter(finished::isBefore).orElse(finished);
            Optional<Duration> ttl = job.state().is(Status.SUCCEEDED) ? Optional.of(succeededTtl) : failedTtl;
            return ttl.map(usual -> new Clock(
                    row.status().toString(),
                    since,
                    ownTtl(job.object(), row, survey).orElse(usual)));
        } else if (job.isAborted()) {
            return abortedTtl.flatMap(ttl -> Json.time(job.object().at("/status/state/lastTransitionTime"))
                    .map(since -> new Clock("aborted", since, ttl)));
        } else if (job.state().is(Status.PENDING)
                && job.pods().stream().noneMatch(pod -> pod.state().is(Status.RUNNING))) {
            return stuckTtl.flatMap(ttl -> job.pods().stream()
                    .filter(pod -> pod.stuck() && pod.state().is(Status.PENDING))
                    .map(Collector::lastProgress)
                    .min(Comparator.naturalOrder())
                    .map(since -> new Clock("unable to start", since, ttl)));
        }
        return Optional.empty();
    }

    /** The time that a pod spent waiting for a node, or running its init containers, does not count as stuck. */
    private static Instant lastProgress(LivePod pod) {
        Instant placed = Json.time(pod.object().at("/status/startTime")).orElse(pod.created());
        return Json.items(pod.object().at("/status/initContainerStatuses")).stream()
                .flatMap(init -> Stream.of("/state/terminated/finishedAt", "/lastState/terminated/finishedAt")
                        .flatMap(field -> Json.time(init.at(field)).stream()))
                .filter(placed::isBefore)
                .max(Comparator.naturalOrder())
                .orElse(placed);
    }

    private static Optional<Duration> ownTtl(KubeObject job, JobRow row, Survey survey) {
        Optional<String> text = job.annotation(TTL_ANNOTATION);
        if (text.isPresent() && !text.get().matches("[-+]?\\d+")) {
            survey.warn(row.title() + ": " + TTL_ANNOTATION
                    + " is not a whole number of seconds, so the usual time applies");
            return Optional.empty();
        }
        // A number too large for a date means "keep it", not "the usual time".
        return text.map(seconds -> Duration.ofSeconds((long) Math.max(0, Math.min(Double.parseDouble(seconds), 1e11))));
    }
}
