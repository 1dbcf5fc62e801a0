package dev.settle.executor.model;

import dev.settle.cluster.Doc;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A test. Applying it does not run it. */
public record TestSpec(
        @Doc("Picks the Executor that lists this type.") @Nullable
        String type,

        @Doc("What the test's pod finds under /data.") @Nullable
        Content content,

        @Doc("The name of a TestSource that fills in what content leaves out.") @Nullable
        String source,

        @Doc("How it runs, unless a run says otherwise.") @Nullable
        Request executionRequest,

        @Doc("A title. For people only.") @Nullable String name,
        @Doc("For people only.") @Nullable String description,

        @Doc("Not supported: use a CronJob that runs settle executor run.") @Nullable
        String schedule,

        @Doc("Not supported: files from Testkube's object storage.")
        List<String> uploads) {

    public record Status(@Doc("The newest run.") @Nullable Latest latestExecution) {}

    public record Latest(
            @Doc("The run's id.") @Nullable String id,
            @Doc("The run's number.") int number,
            @Doc("When it started.") @Nullable Instant startTime,
            @Doc("When it ended.") @Nullable Instant endTime,
            @Doc("How it stands.") @Nullable Standing status) {}
}
