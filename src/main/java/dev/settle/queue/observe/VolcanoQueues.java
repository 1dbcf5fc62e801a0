package dev.settle.queue.observe;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.QueueRow;
import dev.settle.queue.model.QueueRow.State;
import dev.settle.queue.model.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows of Volcano's queues and of elastic quotas. */
final class VolcanoQueues {
    private static final String ROOT = "root";

    private final Survey survey;
    private final VolcanoUsage usage;
    private final Map<String, KubeObject> queues = new LinkedHashMap<>();
    /** Each with its descendants'. */
    private final Map<String, Usage> totals = new HashMap<>();
    /** What the leaves under each queue are guaranteed. */
    private final Map<String, Resources> guarantees = new HashMap<>();

    private final Set<String> parents = new HashSet<>();
    private final Resources supply;
    private Resources allGuarantees = Resources.NONE;

    private VolcanoQueues(Survey survey, Census census) {
        this.survey = survey;
        this.usage = new VolcanoUsage(census);
        survey.list(Watched.QUEUES).objects().forEach(queue -> queues.put(queue.name(), queue));
        queues.values().forEach(queue -> parents.add(parentOf(queue)));
        for (KubeObject queue : queues.values()) {
            Resources guarantee = parents.contains(queue.name()) ? Resources.NONE : guaranteeOf(queue);
            allGuarantees = allGuarantees.plus(guarantee);
            for (KubeObject above : lineage(queue)) {
                totalOf(above).include(usage.of(queue.name()));
                guarantees.merge(above.name(), guarantee, Resources::plus);
            }
        }
        this.supply = survey.list(Watched.NODES).objects().stream()
                .filter(node -> node.is("Ready"))
                .map(node -> Resources.parse(node.at("/status/allocatable")))
                .reduce(Resources.NONE, Resources::plus);
    }

    static List<QueueRow> rows(Survey survey, Census census) {
        if (survey.list(Watched.QUEUES).objects().isEmpty()
                && survey.list(Watched.ELASTIC_QUOTAS).objects().isEmpty()) {
            return List.of();
        }
        return new VolcanoQueues(survey, census).rows();
    }

    private List<QueueRow> rows() {
        List<QueueRow> rows = new ArrayList<>();
        queues.values().forEach(queue -> rows.add(queue(queue)));
        survey.list(Watched.ELASTIC_QUOTAS).objects().forEach(quota -> rows.add(elastic(quota)));
        return rows;
    }

    private QueueRow queue(KubeObject queue) {
        Usage total = totalOf(queue);
        String state = queue.text("/status/state");
        State status = switch (state) {
            case "Closing" -> State.CLOSING;
            case "Closed" -> State.CLOSED;
            case "Unknown" -> State.UNAVAILABLE;
            default -> State.OPEN;
        };
        List<String> notes = new ArrayList<>();
        if (state.isEmpty()) {
            notes.add("it has no state, and Volcano refuses jobs until its controller sets one");
        }
        Resources capability = capabilityOf(queue);
        Resources usable = usable(queue);
        capability.names().stream()
                .filter(name -> usable.get(name) < capability.get(name))
                .forEach(name -> notes.add("the nodes, less other queues' guarantees, supply only "
                        + Quantities.format(name, usable.get(name)) + " of its "
                        + Quantities.describe(name, capability.get(name))));
        total.disagreement(Resources.parse(queue.at("/status/allocated")), "pods")
                .ifPresent(notes::add);
        notes.addAll(usage.of(queue.name()).notes);
        Resources free = lineage(queue).stream()
                .map(above -> usable(above).minus(totalOf(above).used).minus(totalOf(above).reserved))
                .reduce(Resources.NONE, Resources::min);
        return new QueueRow(
                queue.uid(),
                QueueRow.Type.VOLCANO,
                queue.annotation("paddleflow/queue-namespace").orElse("default"),
                queue.name(),
                parentOf(queue),
                status,
                status == State.OPEN ? "" : "its state is " + state,
                guaranteeOf(queue),
                lineage(queue).stream().map(VolcanoQueues::capabilityOf).reduce(Resources.NONE, Resources::min),
                total.used,
                total.reserved,
                total.waiting,
                free,
                List.of(),
                total.activeJobs,
                total.waitingJobs,
                notes,
                queue.labels(),
                queue.created(),
                null);
    }

    private QueueRow elastic(KubeObject quota) {
        Usage own = usage.of(quota.name());
        Usage total = new Usage();
        total.include(own);
        String bound = quota.text("/status/queueName");
        if (!bound.isEmpty() && !bound.equals(quota.name())) {
            total.include(usage.of(bound));
        }
        List<String> notes = new ArrayList<>(own.notes);
        boolean leaf = quota.at("/status/isLeaf").asBoolean();
        total.disagreement(Resources.parse(quota.at("/status/used")), "pods")
                .filter(note -> leaf)
                .ifPresent(notes::add);
        Resources max = Resources.parse(quota.at("/spec/max"));
        return new QueueRow(
                quota.uid(),
                QueueRow.Type.ELASTIC,
                quota.text("/spec/namespace"),
                quota.name(),
                "",
                leaf ? State.OPEN : State.CLOSED,
                leaf ? "" : "its status does not say that it is a leaf",
                Resources.parse(quota.at("/spec/min")),
                max,
                total.used,
                total.reserved,
                total.waiting,
                max.minus(total.used).minus(total.reserved),
                List.of(),
                total.activeJobs,
                total.waitingJobs,
                notes,
                quota.labels(),
                quota.created(),
                null);
    }

    /** Its capability, as far as the nodes supply it once the other queues have what they are guaranteed. */
    private Resources usable(KubeObject queue) {
        Resources capability = capabilityOf(queue);
        Resources left = supply.minus(allGuarantees.minus(guarantees.getOrDefault(queue.name(), Resources.NONE)));
        return supply.isZero() ? capability : capability.map(name -> Math.min(capability.get(name), left.get(name)));
    }

    /** The queue and its ancestors. */
    private Set<KubeObject> lineage(KubeObject queue) {
        Set<KubeObject> line = new LinkedHashSet<>();
        KubeObject next = queue;
        while (next != null && line.add(next)) {
            next = queues.get(parentOf(next));
        }
        return line;
    }

    private String parentOf(KubeObject queue) {
        String parent = queue.text("/spec/parent");
        return parent.isEmpty() && queues.containsKey(ROOT) && !queue.name().equals(ROOT) ? ROOT : parent;
    }

    private Usage totalOf(KubeObject queue) {
        return totals.computeIfAbsent(queue.name(), name -> new Usage());
    }

    private static Resources capabilityOf(KubeObject queue) {
        return Resources.parse(queue.at("/spec/capability"));
    }

    private static Resources guaranteeOf(KubeObject queue) {
        return Resources.parse(queue.at("/spec/guarantee/resource"));
    }
}
