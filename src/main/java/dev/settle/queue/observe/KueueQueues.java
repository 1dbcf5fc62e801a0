package dev.settle.queue.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.Backlog;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.QueueRow.Flavor;
import dev.settle.queue.model.QueueRow.State;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import dev.settle.queue.observe.QuotaNode.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The rows of Kueue's queues. Quota is held by admitted Workloads, whether or not they have pods yet. */
final class KueueQueues {
    private final Memberships memberships;
    private final Map<String, QuotaNode> quotas = new HashMap<>();
    private final Map<String, QuotaNode> cohorts = new HashMap<>();
    /** By the name of a ClusterQueue, or the namespace and name of a LocalQueue. */
    private final Map<String, Usage> usages = new HashMap<>();
    /** Without them, each queue's own status has to be believed. */
    private final boolean seesWorkloads;

    private KueueQueues(Survey survey, Census census) {
        this.memberships = census.memberships();
        this.seesWorkloads = survey.list(Watched.WORKLOADS).complete();
        for (KubeObject cohort : survey.list(Watched.COHORTS).objects()) {
            place(cohort(cohort.name()), cohort);
        }
        for (KubeObject queue : survey.list(Watched.CLUSTER_QUEUES).objects()) {
            place(quota(queue.name()), queue);
            if (!seesWorkloads) {
                reported(queue).forEach(quota(queue.name())::use);
            }
        }
        Set<String> counted = new HashSet<>();
        for (LiveJob job : census.jobs()) {
            if (!job.membership().localQueue().isEmpty() && !job.state().isFinal()) {
                counted.add(job.membership().ticket());
                add(job);
            }
        }
        survey.list(Watched.WORKLOADS).objects().stream()
                .map(KueueWorkload::of)
                .forEach(workload -> add(workload, counted.contains(workload.uid())));
    }

    static List<QueueRow> rows(Survey survey, Census census) {
        KueueQueues kueue = new KueueQueues(survey, census);
        List<QueueRow> rows = new ArrayList<>();
        survey.list(Watched.CLUSTER_QUEUES).objects().forEach(queue -> rows.add(kueue.clusterQueue(queue)));
        survey.list(Watched.LOCAL_QUEUES).objects().forEach(queue -> rows.add(kueue.localQueue(queue)));
        return rows;
    }

    private void place(QuotaNode node, KubeObject object) {
        node.define(object.at("/spec/resourceGroups"));
        if (!cohortOf(object).isEmpty()) {
            node.join(cohort(cohortOf(object)));
        }
    }

    /** The field's name depends on the kind and the version. */
    private static String cohortOf(KubeObject object) {
        JsonNode spec = object.json().path("spec");
        return spec.path("cohortName")
                .asText(spec.path("cohort")
                        .asText(spec.path("parentName")
                                .asText(spec.path("parent").asText())));
    }

    private void add(LiveJob job) {
        Membership membership = job.membership();
        Usage local = usage(Ties.key(job.object().namespace(), membership.localQueue()));
        Resources held = membership.ticket().isEmpty() ? job.held() : Resources.NONE;
        boolean waits = !membership.admitted() && held.isZero() && job.state().is(Status.PENDING);
        Resources demand = waits ? job.backlog().map(Backlog::demand).orElse(Resources.NONE) : Resources.NONE;
        List.of(local, usage(membership.queue())).forEach(usage -> usage.count(!waits, waits, demand));
        local.used = local.used.plus(held);
        // Pods that run with no Workload are taken to use the first flavor that has their resource.
        QuotaNode quota = quota(membership.queue());
        for (String name : seesWorkloads ? held.names() : List.<String>of()) {
            quota.slots().stream()
                    .filter(slot -> slot.resource().equals(name))
                    .findFirst()
                    .ifPresent(slot -> quota.use(slot, held.get(name)));
        }
        if (membership.admitted()
                && membership.message().isEmpty()
                && job.state().reason().equals(JobRow.SUSPENDED)) {
            usage(membership.queue())
                    .note(job.object().kind().name() + " "
                            + Ties.key(job.object())
                            + " is admitted and holds quota, yet is suspended");
        }
    }

    private void add(KueueWorkload workload, boolean counted) {
        String namespace = workload.object().namespace();
        Usage local = usage(Ties.key(namespace, workload.localQueue()));
        boolean holds = workload.holdsQuota();
        String queue = holds ? workload.clusterQueue() : memberships.clusterQueue(namespace, workload.localQueue());
        if (holds) {
            workload.usage().forEach((flavor, amounts) -> {
                local.used = local.used.plus(amounts);
                if (seesWorkloads) {
                    amounts.names().forEach(name -> quota(queue).use(new Slot(flavor, name), amounts.get(name)));
                }
            });
        }
        if (!counted && !workload.finished() && workload.active()) {
            List.of(local, usage(queue))
                    .forEach(usage -> usage.count(holds, !holds, holds ? Resources.NONE : workload.demand()));
        }
    }

    private QueueRow clusterQueue(KubeObject queue) {
        QuotaNode quota = quota(queue.name());
        List<Flavor> flavors = new ArrayList<>();
        quota.slots().stream()
                .collect(Collectors.groupingBy(Slot::flavor, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, slots) -> flavors.add(new Flavor(
                        name,
                        sum(slots, quota::nominal),
                        sum(slots, quota::max),
                        sum(slots, quota::used),
                        sum(slots, quota::free))));
        Usage usage = usage(queue.name());
        usage.used = total(flavors, Flavor::used);
        Map<Slot, Long> reported = reported(queue);
        usage.disagreement(sum(List.copyOf(reported.keySet()), slot -> reported.getOrDefault(slot, 0L)), "Workloads")
                .ifPresent(usage::note);
        if (!queue.json().path("spec").has("namespaceSelector")) {
            usage.note("it has no namespaceSelector, so it admits jobs from no namespace");
        }
        return row(queue, QueueRow.Type.KUEUE, cohortOf(queue), flavors, usage);
    }

    private QueueRow localQueue(KubeObject queue) {
        Usage usage = usage(Ties.key(queue));
        return row(queue, QueueRow.Type.KUEUE_LOCAL, queue.text("/spec/clusterQueue"), List.of(), usage);
    }

    private static QueueRow row(
            KubeObject queue, QueueRow.Type type, String parent, List<Flavor> flavors, Usage usage) {
        String policy = queue.text("/spec/stopPolicy");
        Optional<KubeObject.Condition> inactive =
                queue.condition("Active").filter(active -> active.status().equals("False"));
        State state = switch (policy) {
            case "Hold" -> State.CLOSED;
            case "HoldAndDrain" -> usage.activeJobs > 0 ? State.CLOSING : State.CLOSED;
            default -> inactive.isPresent() ? State.UNAVAILABLE : State.OPEN;
        };
        String message = policy.startsWith("Hold")
                ? "its stopPolicy is " + policy
                : inactive.map(active -> Observed.clip(active.reason() + ": " + active.message()))
                        .orElse("");
        return new QueueRow(
                queue.uid(),
                type,
                queue.namespace(),
                queue.name(),
                parent,
                state,
                message,
                total(flavors, Flavor::nominal),
                total(flavors, Flavor::max),
                usage.used,
                Resources.NONE,
                usage.waiting,
                total(flavors, Flavor::free),
                flavors,
                usage.activeJobs,
                usage.waitingJobs,
                usage.notes,
                queue.labels(),
                queue.created(),
                null);
    }

    private static Map<Slot, Long> reported(KubeObject queue) {
        Map<Slot, Long> reported = new HashMap<>();
        for (JsonNode flavor : queue.at("/status/flavorsReservation")) {
            for (JsonNode used : flavor.path("resources")) {
                reported.put(
                        new Slot(flavor.path("name").asText(), used.path("name").asText()),
                        QuotaNode.amount(used, "total").orElse(0));
            }
        }
        return reported;
    }

    private static Resources sum(List<Slot> slots, ToLongFunction<Slot> amount) {
        return slots.stream()
                .map(slot -> Resources.of(slot.resource(), amount.applyAsLong(slot)))
                .reduce(Resources.NONE, Resources::plus);
    }

    private static Resources total(List<Flavor> flavors, Function<Flavor, Resources> part) {
        return flavors.stream().map(part).reduce(Resources.NONE, Resources::plus);
    }

    private Usage usage(String queue) {
        return usages.computeIfAbsent(queue, name -> new Usage());
    }

    private QuotaNode quota(String clusterQueue) {
        return quotas.computeIfAbsent(clusterQueue, name -> new QuotaNode());
    }

    private QuotaNode cohort(String name) {
        return cohorts.computeIfAbsent(name, key -> new QuotaNode());
    }
}
