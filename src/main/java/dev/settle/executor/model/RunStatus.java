package dev.settle.executor.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status of a TestExecution. Webhooks are sent what it says. */
public record RunStatus(
        @Doc("The run, as Testkube's Execution. It holds no secret value.") @Nullable
        ObjectNode latestExecution,

        @Doc("How the test's previous run ended. Absent if it had none.") @Nullable
        Standing previousStatus,

        @Doc("No webhook is told about this run.") @JsonInclude(Include.NON_DEFAULT)
        boolean disableWebhooks,

        @Doc("The generation that was run.") long generation,
        @Doc("Why it ended, in one word.") @Nullable String reason,

        @Doc("What is needed to judge the run, whatever becomes of its Test and Executor.") @Nullable
        Terms terms) {

    public record Terms(
            @Doc("The Executor's name.") String executor,

            @Doc("The verdict is in the log of Testkube's runner.")
            boolean runner,

            @Doc("The test is meant to fail.") boolean negative,

            @Doc("Secrets whose values are hidden in the output.")
            List<SecretUse> secrets,

            @Doc("Seconds for which the Job stays after the verdict, if a job template says.") @Nullable
            Long keepJobFor) {}

    public record SecretUse(
            @Doc("The Secret's name.") String name,
            @Doc("One key; all if absent.") @Nullable String key,

            @Doc("The pod starts without it.") @JsonInclude(Include.NON_DEFAULT)
            boolean optional) {}

    public Execution execution() {
        return new Execution(latestExecution == null ? Json.object() : latestExecution);
    }

    public RunStatus with(Execution execution) {
        return new RunStatus(execution.json(), previousStatus, disableWebhooks, generation, reason, terms);
    }

    public RunStatus ended(Execution execution, String why, @Nullable Standing previous, long endedGeneration) {
        return new RunStatus(execution.json(), previous, disableWebhooks, endedGeneration, why, terms);
    }
}
