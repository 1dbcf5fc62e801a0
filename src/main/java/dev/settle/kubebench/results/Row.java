package dev.settle.kubebench.results;

import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Findings;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.Metric;
import dev.settle.kubebench.model.TaskStatus;
import dev.settle.kubebench.model.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The repeats of one set of parameters in one run.
 *
 * @param verdict the worst of its trials
 * @param metrics from the trials that succeeded; if none did, whatever the others measured before they ended
 * @param missing the metrics that the spec wants judged, and that have no value
 * @param hardware the kinds of node that the numbers come from; empty if nodes could not be read
 * @param notes why a number is missing, or should be read with care
 */
public record Row(
        String benchmark,
        String namespace,
        String run,
        Map<String, String> parameters,
        Verdict verdict,
        boolean simulated,
        @Nullable Instant startedAt,
        Map<String, Series> metrics,
        List<String> missing,
        Map<String, String> info,
        List<String> images,
        List<String> nodes,
        List<String> hardware,
        List<String> notes,
        List<Trial> trials) {

    private static final List<Verdict> WORST_FIRST = List.of(
            Verdict.Failed, Verdict.Timeout, Verdict.Stopped, Verdict.Running, Verdict.Pending, Verdict.Succeeded);

    /** As they were when the job started. */
    static Map<String, String> parametersOf(KubeObject job) {
        KubebenchStatus.Setup setup = job.status(KubebenchStatus.class).setup();
        return new TreeMap<>(setup == null ? job.spec(KubebenchSpec.class).parameters() : setup.parameters());
    }

    static Row of(List<KubeObject> jobs) {
        KubeObject first = jobs.get(0);
        List<Metric> rules = first.spec(KubebenchSpec.class).metrics();
        List<Trial> trials = jobs.stream().map(Trial::of).toList();
        List<Trial> succeeded = trials.stream()
                .filter(trial -> trial.verdict() == Verdict.Succeeded)
                .toList();
        List<Trial> counted = succeeded.isEmpty() ? trials : succeeded;
        List<TaskStatus> tasks =
                counted.stream().flatMap(trial -> trial.tasks().stream()).toList();
        Findings all = Findings.combine(tasks.stream().map(TaskStatus::found).toList(), rules);
        Map<String, Series> metrics = series(counted, rules);

        List<String> notes = new ArrayList<>(all.notes());
        if (!succeeded.isEmpty() && !all.simulated()) {
            rules.stream()
                    .filter(rule -> !all.metrics().containsKey(rule.name()))
                    .forEach(rule -> notes.add("no value was found for " + rule.name()));
        }
        metrics.forEach((name, series) -> {
            if (series.samples().size() < succeeded.size()) {
                notes.add(name + " is from only " + series.samples().size() + " of " + succeeded.size() + " repeats");
            }
        });
        if (succeeded.size() < trials.size() && !metrics.isEmpty()) {
            notes.add(
                    succeeded.isEmpty()
                            ? "these numbers are partial: no trial succeeded"
                            : "these numbers are from the " + succeeded.size() + " of " + trials.size()
                                    + " trials that succeeded");
        }
        return new Row(
                Kubebench.benchmarkOf(first),
                first.namespace(),
                Kubebench.runOf(first),
                parametersOf(first),
                trials.stream()
                        .map(Trial::verdict)
                        .min(Comparator.comparing(WORST_FIRST::indexOf))
                        .orElseThrow(),
                all.simulated(),
                first.status(KubebenchStatus.class).startedAt(),
                metrics,
                rules.stream()
                        .filter(rule -> rule.better() != null)
                        .map(Metric::name)
                        .filter(name -> !all.metrics().containsKey(name))
                        .distinct()
                        .toList(),
                all.info(),
                all.images(),
                Findings.union(measuring(tasks), task -> task.found().nodes()),
                Findings.union(measuring(tasks), TaskStatus::hardware),
                notes,
                trials);
    }

    /** Where a download or a set-up ran does not matter. A result on a shared volume may be any task's. */
    private static List<TaskStatus> measuring(List<TaskStatus> tasks) {
        List<TaskStatus> reporting =
                tasks.stream().filter(task -> !task.found().metrics().isEmpty()).toList();
        return reporting.isEmpty()
                        || reporting.stream()
                                .anyMatch(task -> task.found().nodes().isEmpty())
                ? tasks
                : reporting;
    }

    /** Those that the spec names come first, in its order. */
    private static Map<String, Series> series(List<Trial> trials, List<Metric> rules) {
        Map<String, List<Double>> samples = new TreeMap<>();
        trials.forEach(trial -> trial.metrics()
                .forEach((name, value) ->
                        samples.computeIfAbsent(name, key -> new ArrayList<>()).add(value)));
        List<String> tasks = taskNames(trials);
        Function<String, Optional<Metric>> ruleOf =
                name -> rules.stream().filter(rule -> rule.covers(name, tasks)).findFirst();
        Map<String, Series> series = new LinkedHashMap<>();
        samples.entrySet().stream()
                .sorted(Comparator.comparing(metric ->
                        ruleOf.apply(metric.getKey()).map(rules::indexOf).orElse(rules.size())))
                .forEach(metric ->
                        series.put(metric.getKey(), Series.of(metric.getValue(), ruleOf.apply(metric.getKey()))));
        return series;
    }

    private static List<String> taskNames(List<Trial> trials) {
        return Findings.union(
                trials, trial -> trial.tasks().stream().map(TaskStatus::name).toList());
    }

    /** Whether a rule is about this metric of this row. */
    public boolean isUnder(Metric rule, String metric) {
        return rule.covers(metric, taskNames(trials));
    }

    /** The verdict, but a sandbox's success is not one. */
    public String state() {
        return simulated && verdict == Verdict.Succeeded ? "Simulated" : verdict.name();
    }

    /** Such as {@code disk (size=4k)}. */
    public String title() {
        return parameters.isEmpty() ? benchmark : benchmark + " (" + describe(parameters) + ")";
    }

    public static String describe(Map<String, String> parameters) {
        return new TreeMap<>(parameters)
                .entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + StringUtils.abbreviate(parameter.getValue(), 40))
                        .collect(Collectors.joining(", "));
    }
}
