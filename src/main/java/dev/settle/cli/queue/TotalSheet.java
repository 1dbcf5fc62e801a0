package dev.settle.cli.queue;

import dev.settle.cli.print.Table;
import dev.settle.cli.queue.Cells.Columns;
import dev.settle.cluster.Json;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Status;
import dev.settle.queue.report.JobUse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Jobs, added up. */
record TotalSheet(List<JobUse> uses, Grouping by, Instant syncedAt, List<String> remarks) implements Sheet {
    enum Grouping {
        QUEUE,
        NAMESPACE,
        KIND;

        String of(JobRow job) {
            return switch (this) {
                case QUEUE -> job.queue();
                case NAMESPACE -> job.namespace();
                case KIND -> Kinds.shortName(job);
            };
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Total(
            String name,
            int jobs,
            long succeeded,
            long failed,
            long meanWaitSeconds,
            long meanRunSeconds,
            Map<String, Double> resourceHours) {}

    @Override
    public Object document() {
        return Json.object("syncedAt", syncedAt, "by", by.toString(), "totals", totals());
    }

    @Override
    public List<String> names() {
        return totals().stream().map(Total::name).toList();
    }

    @Override
    public List<List<Object>> records() {
        Columns<Total> columns = new Columns<Total>()
                .add(by.toString(), Total::name)
                .add("jobs", Total::jobs)
                .add("succeeded", Total::succeeded)
                .add("failed", Total::failed)
                .add("mean_wait_seconds", Total::meanWaitSeconds)
                .add("mean_run_seconds", Total::meanRunSeconds);
        List<Total> totals = totals();
        return Hours.inRecords(columns, totals, Total::resourceHours).records(totals);
    }

    @Override
    public List<Table> tables(boolean wide) {
        Columns<Total> columns = new Columns<Total>()
                .add(by.name(), Total::name)
                .add("JOBS", Total::jobs)
                .add("SUCCEEDED", Total::succeeded)
                .add("FAILED", Total::failed)
                .add("MEAN-WAIT", total -> Cells.length(Duration.ofSeconds(total.meanWaitSeconds())))
                .add("MEAN-RUN", total -> Cells.length(Duration.ofSeconds(total.meanRunSeconds())));
        List<Total> totals = totals();
        return List.of(Hours.inTable(columns, totals, Total::resourceHours).table(totals));
    }

    private List<Total> totals() {
        return uses.stream()
                .collect(Collectors.groupingBy(use -> by.of(use.job()), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> total(group.getKey(), group.getValue()))
                .toList();
    }

    private static Total total(String name, List<JobUse> group) {
        Map<String, Double> hours = new TreeMap<>();
        group.forEach(use -> use.hours().forEach((resource, amount) -> hours.merge(resource, amount, Double::sum)));
        return new Total(
                name,
                group.size(),
                count(group, Status.SUCCEEDED),
                count(group, Status.FAILED),
                mean(group, JobUse::waited),
                mean(group, JobUse::ran),
                Hours.json(hours));
    }

    private static long count(List<JobUse> group, Status status) {
        return group.stream().filter(use -> use.job().status() == status).count();
    }

    private static long mean(List<JobUse> group, Function<JobUse, Optional<Duration>> time) {
        return Math.round(group.stream()
                .flatMap(use -> time.apply(use).stream())
                .mapToLong(Duration::toSeconds)
                .average()
                .orElse(0));
    }
}
