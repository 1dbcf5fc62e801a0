package dev.settle.operation.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.GroupSpec;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.Plan;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Nodes;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides which commands run on which nodes. The same plan is shown beforehand and frozen at the start. */
public final class Planner {
    /** With the spec, its last applied copy and the messages, an operation stays well below etcd's 1.5 MiB. */
    public static final int SIZE_LIMIT = 800 * 1024;
    /** For commands that disturb nothing. */
    private static final int HARMLESS_CONCURRENCY = 10;

    private final OperationSpec spec;
    private final View view;
    private final List<String> nodeSets = new ArrayList<>();
    private final List<Plan.Group> groups = new ArrayList<>();

    private Planner(OperationSpec spec, View view) {
        this.spec = spec;
        this.view = view;
    }

    public static Plan plan(OperationSpec spec, View view) throws Refusal {
        Planner planner = new Planner(spec, view);
        if (spec.upgrade() != null) {
            new UpgradePlanner(spec.upgrade(), planner, view).plan();
        } else if (spec.renewCertificates() != null) {
            planner.add(
                    "01",
                    "renew",
                    planner.controlPlane(),
                    List.of(
                            Command.Type.BACKUP.with(new Action.Plain()),
                            Command.Type.RENEW.with(spec.renewCertificates())));
        } else if (spec.custom() != null) {
            planner.custom(spec.custom().workflow());
        }
        OperationSpec.Mode mode = Objects.requireNonNullElse(spec.executionMode(), OperationSpec.Mode.Auto);
        Plan plan = new Plan(mode, planner.nodeSets, planner.groups);
        if (Json.size(plan) > SIZE_LIMIT) {
            throw new Refusal("the plan is larger than 800 KiB; split the work with workers.selector");
        }
        return plan;
    }

    List<KubeObject> controlPlane() throws Refusal {
        List<KubeObject> nodes = new ControlPlane(view).nodes();
        if (nodes.isEmpty()) {
            throw new Refusal(
                    "no node has the label node-role.kubernetes.io/control-plane; is this a kubeadm cluster?");
        }
        return nodes;
    }

    /** The workers that take part. */
    List<KubeObject> workers() throws Refusal {
        JsonNode selector = spec.workersOrAll().selector();
        List<KubeObject> workers = view.list(Nodes.ALL).stream()
                .filter(node -> !ControlPlaneTurn.isControlPlane(node))
                .filter(Nodes.matching(selector))
                .toList();
        if (selector != null && workers.isEmpty()) {
            throw new Refusal("no worker matches " + Selector.of(selector));
        }
        return workers;
    }

    private void custom(List<OperationSpec.Entry> workflow) throws Refusal {
        Set<String> workers = workers().stream().map(KubeObject::name).collect(Collectors.toSet());
        for (int i = 0; i < workflow.size(); i++) {
            OperationSpec.Entry entry = workflow.get(i);
            GroupSpec group = entry.spec();
            List<KubeObject> nodes = Nodes.selectedBy(group, view).stream()
                    .filter(node -> ControlPlaneTurn.isControlPlane(node) || workers.contains(node.name()))
                    .toList();
            // The Tail of a single node is empty by design, as on a cluster with one control-plane node.
            boolean emptyByDesign = group.nodeFilter() == GroupSpec.NodeFilter.Tail
                    && view.list(Nodes.ALL).stream()
                                    .filter(Nodes.matching(group.nodeSelector()))
                                    .count()
                            == 1;
            if (nodes.isEmpty() && !emptyByDesign) {
                throw new Refusal("no node matches workflow[" + i + "] (" + entry.name() + ")");
            }
            add(String.format(Locale.ROOT, "%02d", i + 1), entry.name(), nodes, group, entry.annotations(), true);
        }
    }

    /** Adds a built-in group, unless it has no nodes. */
    void add(String order, String name, List<KubeObject> nodes, List<Command> commands) {
        TaskSpec task = new TaskSpec(null, commands, null, null);
        Integer concurrency = task.disrupts() ? null : HARMLESS_CONCURRENCY;
        GroupSpec group =
                new GroupSpec(null, null, List.of(), null, new GroupSpec.Template(null, task), null, concurrency, null);
        add(order, name, nodes, group, Map.of(), task.disrupts());
    }

    private void add(
            String order,
            String name,
            List<KubeObject> nodes,
            GroupSpec group,
            Map<String, String> annotations,
            boolean soaks) {
        if (nodes.isEmpty()) {
            return;
        }
        OperationSpec.Workers workers = spec.workersOrAll();
        String topologyKey = group.topologyKey() == null ? workers.topologyKey() : group.topologyKey();
        String nodeSet = String.join(",", Nodes.inWorkOrder(nodes, topologyKey));
        if (!nodeSets.contains(nodeSet)) {
            nodeSets.add(nodeSet);
        }
        List<Command> commands = new ArrayList<>(group.template().spec().commands());
        spec.soakTime()
                .filter(time -> soaks)
                .map(time -> new Action.Wait((int) time.plusMillis(999).toSeconds(), true))
                .ifPresent(wait -> commands.add(Command.Type.WAIT.with(wait)));
        int usual = spec.executionMode() == OperationSpec.Mode.DryRun ? HARMLESS_CONCURRENCY : 1;
        int concurrency = Objects.requireNonNullElse(
                group.concurrency(), Objects.requireNonNullElse(workers.concurrency(), usual));
        TaskSpec task =
                new TaskSpec(null, commands, null, group.template().spec().drain());
        groups.add(new Plan.Group(
                order,
                name,
                nodeSets.indexOf(nodeSet),
                nodes.size(),
                concurrency,
                topologyKey,
                annotations,
                new GroupSpec.Template(group.template().metadata(), task)));
    }
}
