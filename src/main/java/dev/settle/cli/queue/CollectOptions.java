package dev.settle.cli.queue;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Durations;
import dev.settle.queue.Collector;
import dev.settle.queue.QueueFeature;
import dev.settle.serve.Selection;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether finished jobs are deleted from the cluster, and which. */
public final class CollectOptions {
    @Option(
            names = "--collect",
            order = 610,
            description =
                    "Delete finished jobs, once they are stored, that are labelled owner=paddleflow or annotated paddleflow/job-ttl-seconds.")
    private boolean collect;

    @Option(
            names = "--collect-all",
            order = 611,
            description = "With --collect: also every other finished job or bare pod that has no owner.")
    private boolean all;

    @Option(
            names = "--ttl",
            order = 612,
            paramLabel = "TIME",
            description =
                    "With --collect: how long after its finish a job stays, unless its annotation says (default: 10m).")
    private @Nullable Duration ttl;

    @Option(
            names = "--failed-ttl",
            order = 613,
            paramLabel = "TIME",
            description = "With --collect: the same for failed and terminated jobs (default: --ttl).")
    private @Nullable Duration failedTtl;

    @Option(
            names = "--keep-failed",
            order = 614,
            description = "With --collect: never delete failed or terminated jobs.")
    private boolean keepFailed;

    @Option(
            names = "--aborted-ttl",
            order = 615,
            paramLabel = "TIME",
            description = "With --collect: also delete Volcano jobs that have been aborted for this long.")
    private @Nullable Duration abortedTtl;

    @Option(
            names = "--stuck-ttl",
            order = 616,
            paramLabel = "TIME",
            description =
                    "With --collect: also delete pending jobs whose container has been unable to start for this long.")
    private @Nullable Duration stuckTtl;

    /** The selection, with the right to delete jobs if they are to be collected. */
    public Selection applyTo(Selection selection) {
        return collectorFor(selection).isPresent() ? selection.with(new QueueFeature(true)) : selection;
    }

    /** These options as {@code controller serve} takes them. */
    public List<String> arguments() {
        Map<String, @Nullable Object> given = new LinkedHashMap<>();
        given.put("--collect", collect);
        given.put("--collect-all", all);
        given.put("--keep-failed", keepFailed);
        given.put("--ttl", ttl);
        given.put("--failed-ttl", failedTtl);
        given.put("--aborted-ttl", abortedTtl);
        given.put("--stuck-ttl", stuckTtl);
        return given.entrySet().stream()
                .filter(option -> option.getValue() instanceof Duration || Boolean.TRUE.equals(option.getValue()))
                .map(option -> option.getKey()
                        + (option.getValue() instanceof Duration time ? "=" + Durations.format(time) : ""))
                .toList();
    }

    Optional<Collector> collectorFor(Selection selection) {
        if (collect && !selection.names().contains(QueueFeature.NAME)) {
            throw new BadInputException(
                    "--collect is the queue controller's, which is not among those chosen; it serves whole clusters only");
        }
        return collector("");
    }

    /** @param namespace empty for all */
    Optional<Collector> collector(String namespace) {
        if (!collect) {
            if (all
                    || keepFailed
                    || Stream.of(ttl, failedTtl, abortedTtl, stuckTtl).anyMatch(Objects::nonNull)) {
                throw new BadInputException(
                        "nothing is deleted without --collect; add it, or leave out the options that go with it");
            }
            return Optional.empty();
        } else if (keepFailed && failedTtl != null) {
            throw new BadInputException("--keep-failed and --failed-ttl contradict each other");
        }
        Duration usual = Objects.requireNonNullElse(ttl, Collector.DEFAULT_TTL);
        Optional<Duration> failed =
                keepFailed ? Optional.empty() : Optional.of(Objects.requireNonNullElse(failedTtl, usual));
        return Optional.of(new Collector(
                namespace, all, usual, failed, Optional.ofNullable(abortedTtl), Optional.ofNullable(stuckTtl)));
    }
}
