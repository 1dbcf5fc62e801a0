package dev.settle.executor.model;

import dev.settle.cluster.Doc;
import org.jspecify.annotations.Nullable;

/** The spec of a TestExecution: one run of one test. */
public record RunSpec(
        @Doc("The Test to run.") Target test,

        @Doc("What this run does differently from the Test.") @Nullable
        Request executionRequest,

        @Doc("This run's own copy of the Test and its Executor. Without it they are read when the run starts.")
        @Nullable
        Definitions definitions,

        @Doc("The name of a TestExecution that must end before this one gets its Job.") @Nullable
        String after) {

    public record Target(
            @Doc("The Test's name.") String name,

            @Doc("The TestExecution's own namespace, if given.") @Nullable
            String namespace) {}
}
