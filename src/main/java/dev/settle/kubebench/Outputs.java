package dev.settle.kubebench;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Termination;
import dev.settle.kubebench.model.Values;
import dev.settle.kubebench.model.Verdict;
import dev.settle.kubebench.plan.Stage;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Output parameters under the jobs engine. Argo keeps its own. */
final class Outputs {
    private static final String SIMULATED = "simulated";

    /** Of all tasks, as JSON. They take the place that a mirrored Workflow has under Argo. */
    private static final int MOST_BYTES = 288 * 1024;

    private static final String TOO_MANY =
            "under the jobs engine, the outputs of all tasks must be under 288 KiB of JSON; pass more on a volume";

    private Outputs() {}

    /** The outputs that have a global name, from every task so far. */
    static Map<String, String> global(List<Stage> stages, Ledger ledger) {
        Map<String, String> values = new HashMap<>();
        for (Stage stage : stages) {
            Map<String, String> given = ledger.task(stage.name()).outputs();
            for (Values.Parameter output : stage.outputs().parameters()) {
                if (output.globalName() != null && given.containsKey(output.name())) {
                    values.put(output.globalName(), given.get(output.name()));
                }
            }
        }
        return values;
    }

    /**
     * Adds its outputs to a task that has succeeded. As under Argo, one that is missing fails it.
     *
     * @param fill fills in the variables of a value that the spec gives
     */
    static TaskStatus read(
            Stage stage, TaskStatus task, String message, UnaryOperator<String> fill, Ledger ledger, Instant now) {
        TaskStatus read;
        try {
            read = read(stage, task, message, fill, now);
        } catch (BadInputException e) {
            return task.ended(Verdict.Failed, "OutputTooLarge", Termination.TOO_MUCH, now);
        }
        int bytes = Stream.concat(ledger.tasks().stream(), Stream.of(read))
                .mapToInt(each -> Json.size(each.outputs()))
                .sum();
        return bytes <= MOST_BYTES ? read : task.ended(Verdict.Failed, "OutputTooLarge", TOO_MANY, now);
    }

    private static TaskStatus read(
            Stage stage, TaskStatus task, String message, UnaryOperator<String> fill, Instant now) {
        Map<String, String> files = Termination.decode(message);
        Map<String, String> values = new TreeMap<>();
        for (Values.Parameter output : stage.outputs().parameters()) {
            if (output.file().isPresent() && Termination.isFull(message)) {
                return task.ended(Verdict.Failed, "OutputTooLarge", Termination.TOO_MUCH, now);
            }
            Optional<String> value = Optional.ofNullable(output.value())
                    .map(fill)
                    .or(() -> Optional.ofNullable(files.get(output.name())).map(text -> text.replaceFirst("\n\\z", "")))
                    .or(() -> Optional.ofNullable(output.valueFrom()).map(Values.ValueFrom::fallback))
                    .or(() -> Optional.of(SIMULATED).filter(any -> task.found().simulated()));
            if (value.isEmpty()) {
                String missing = "it wrote no file " + output.file().orElse("") + " for its output " + output.name();
                return task.ended(Verdict.Failed, "OutputMissing", missing, now);
            }
            values.put(output.name(), value.get());
        }
        return Termination.isFull(String.join("", values.values()))
                ? task.ended(Verdict.Failed, "OutputTooLarge", Termination.TOO_MUCH, now)
                : task.giving(values);
    }
}
