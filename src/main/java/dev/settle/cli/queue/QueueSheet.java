package dev.settle.cli.queue;

import dev.settle.cli.print.Table;
import dev.settle.cli.queue.Cells.Columns;
import dev.settle.cluster.Json;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.QueueRow.Flavor;
import dev.settle.queue.model.Resources;
import dev.settle.queue.report.Line;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Queues, a line for each resource.
 *
 * @param named whether the user chose them, so that their jobs are shown too
 */
record QueueSheet(List<QueueRow> queues, boolean named, List<JobRow> jobs, Instant syncedAt) implements Sheet {
    private static final Resources USUAL = Resources.of(Quantities.CPU, 0).plus(Resources.of(Quantities.MEMORY, 0));

    /** One resource of a queue, or the share of it that one flavor supplies. */
    private record Quota(
            QueueRow queue,
            String resource,
            String flavor,
            Resources min,
            Resources max,
            Resources used,
            Resources free) {
        boolean limited() {
            return max.has(resource);
        }

        String ofQueue(Function<QueueRow, Resources> amounts, Function<Resources, String> shown) {
            return flavor.isEmpty() ? shown.apply(amounts.apply(queue)) : "";
        }
    }

    /** @param position in the line; null for a job that has been let in */
    private record Member(String queue, @Nullable Integer position, JobRow job) {}

    @Override
    public Object document() {
        return Json.object("syncedAt", syncedAt, "queues", queues, "jobs", named ? members() : null);
    }

    @Override
    public List<String> names() {
        return queues.stream().map(QueueRow::title).toList();
    }

    @Override
    public List<List<Object>> records() {
        return new Columns<Quota>()
                .add("queue", quota -> quota.queue().title())
                .add("type", quota -> quota.queue().quotaType())
                .add("status", quota -> quota.queue().status())
                .add("active_jobs", quota -> quota.queue().activeJobs())
                .add("waiting_jobs", quota -> quota.queue().waitingJobs())
                .add("resource", Quota::resource)
                .add("flavor", Quota::flavor)
                .add("min", quota -> Cells.number(quota.min(), quota.resource()))
                .add("max", quota -> quota.limited() ? Cells.number(quota.max(), quota.resource()) : "")
                .add("used", quota -> Cells.number(quota.used(), quota.resource()))
                .add(
                        "reserved",
                        quota -> quota.ofQueue(QueueRow::reserved, amounts -> Cells.number(amounts, quota.resource())))
                .add(
                        "waiting",
                        quota -> quota.ofQueue(QueueRow::waiting, amounts -> Cells.number(amounts, quota.resource())))
                .add("free", quota -> quota.limited() ? Cells.number(quota.free(), quota.resource()) : "")
                .records(
                        queues.stream().flatMap(queue -> quotas(queue).stream()).toList());
    }

    @Override
    public List<Table> tables(boolean wide) {
        List<Quota> quotas = queues.stream()
                .filter(queue -> wide || named || queue.quotaType() != QueueRow.Type.KUEUE_LOCAL)
                .flatMap(queue -> quotas(queue).stream())
                .toList();
        Table table = new Columns<Quota>()
                .add("QUEUE", quota -> quota.queue().title())
                .addIf(wide, "TYPE", quota -> quota.queue().quotaType())
                .addIf(wide, "PARENT", quota -> quota.queue().parent())
                .add("STATUS", quota -> quota.queue().status())
                .add(
                        "JOBS",
                        quota ->
                                quota.queue().activeJobs() + "+" + quota.queue().waitingJobs())
                .add(
                        "RESOURCE",
                        quota -> quota.resource() + (quota.flavor().isEmpty() ? "" : "[" + quota.flavor() + "]"))
                .addIf(
                        wide
                                || quotas.stream()
                                        .anyMatch(quota -> quota.min().has(quota.resource())
                                                && quota.min().get(quota.resource())
                                                        != quota.max().get(quota.resource())),
                        "MIN",
                        quota -> quota.min().has(quota.resource()) ? Cells.amount(quota.min(), quota.resource()) : "")
                .add("QUOTA", quota -> limit(quota, quota.max()))
                .add("USED", quota -> Cells.amount(quota.used(), quota.resource()))
                .addIf(
                        wide
                                || queues.stream()
                                        .anyMatch(queue -> !queue.reserved().isZero()),
                        "RESERVED",
                        quota -> quota.ofQueue(QueueRow::reserved, amounts -> Cells.amount(amounts, quota.resource())))
                .add(
                        "WAITING",
                        quota -> quota.ofQueue(QueueRow::waiting, amounts -> Cells.amount(amounts, quota.resource())))
                .add("FREE", quota -> limit(quota, quota.free()))
                .add(
                        "USE",
                        quota -> Cells.bar(
                                quota.used().get(quota.resource()), quota.max().get(quota.resource())))
                .table(quotas);
        Table members = new Columns<Member>()
                .add("QUEUE", Member::queue)
                .add("PLACE", Member::position)
                .add("NAMESPACE", member -> member.job().namespace())
                .add("NAME", member -> member.job().name())
                .add("KIND", member -> Kinds.shortName(member.job()))
                .add("STATUS", member -> member.job().status())
                .add("AGE", member -> Table.age(member.job().createdAt(), syncedAt))
                .add("REQUESTS", member -> member.job().requests())
                .table(members());
        return List.of(table, members);
    }

    @Override
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>(
                queues.isEmpty()
                        ? List.of("No queues of Volcano or Kueue, and no elastic quotas, were found.")
                        : List.of());
        for (QueueRow queue : queues) {
            if (!queue.message().isEmpty()) {
                remarks.add("note: queue " + queue.title() + " is " + queue.status() + ": " + queue.message());
            }
            queue.notes().forEach(note -> remarks.add("warning: queue " + queue.title() + ": " + note));
        }
        return remarks;
    }

    private static String limit(Quota quota, Resources amounts) {
        if (quota.limited()) {
            return Cells.amount(amounts, quota.resource());
        }
        return switch (quota.queue().quotaType()) {
            case VOLCANO, ELASTIC -> "unlimited";
            case KUEUE -> "none";
            case KUEUE_LOCAL -> "";
        };
    }

    private static List<Quota> quotas(QueueRow queue) {
        Resources mentioned = queue.maxResources()
                .plus(queue.minResources())
                .plus(queue.used())
                .plus(queue.waiting())
                .plus(queue.reserved());
        boolean kueue = !queue.flavors().isEmpty();
        List<Quota> quotas = new ArrayList<>();
        for (String name : mentioned.plus(kueue ? Resources.NONE : USUAL).names()) {
            if (!name.equals(Quantities.PODS) || queue.maxResources().has(name)) {
                quotas.add(new Quota(
                        queue, name, "", queue.minResources(), queue.maxResources(), queue.used(), queue.free()));
                List<Flavor> flavors = queue.flavors().stream()
                        .filter(flavor -> flavor.max().has(name))
                        .toList();
                for (Flavor flavor : flavors.size() > 1 ? flavors : List.<Flavor>of()) {
                    quotas.add(new Quota(
                            queue, name, flavor.name(), flavor.nominal(), flavor.max(), flavor.used(), flavor.free()));
                }
            }
        }
        return quotas;
    }

    private List<Member> members() {
        List<Member> members = new ArrayList<>();
        for (QueueRow queue : queues) {
            List<JobRow> own = queue.deletedAt() == null
                    ? jobs.stream().filter(queue::holds).toList()
                    : List.of();
            own.stream()
                    .filter(job -> !Line.waits(job))
                    .forEach(job -> members.add(new Member(queue.title(), null, job)));
            List<JobRow> waiting = Line.waiting(own);
            for (int i = 0; i < waiting.size(); i++) {
                members.add(new Member(queue.title(), i + 1, waiting.get(i)));
            }
        }
        return members;
    }
}
