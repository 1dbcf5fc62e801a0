package dev.settle.operation.plan;

import dev.settle.cluster.KubeObject;
import dev.settle.job.ControlPlaneTurn;
import dev.settle.job.NodeLock;
import dev.settle.operation.agent.Request;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.DrainPolicy;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.OperationSpec;
import dev.settle.operation.model.Plan;
import dev.settle.operation.model.TaskSpec;
import dev.settle.operation.model.Version;
import dev.settle.operation.model.Words;
import dev.settle.operation.node.ControlPlane;
import dev.settle.operation.node.Drain;
import dev.settle.operation.node.Nodes;
import dev.settle.operation.node.Tenants;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A plan in words: hops, nodes, commands, the workloads that would move, and what is in the way. */
public final class Preview {
    private final Lineage lineage;
    private final View view;
    private final List<String> lines = new ArrayList<>();
    private final Set<String> obstacles = new LinkedHashSet<>();
    private final Map<String, DrainPolicy> drained = new LinkedHashMap<>();

    public Preview(KubeObject root, View view) {
        this.lineage = new Lineage(root, Optional.empty());
        this.view = view;
    }

    public Preview operation(Plan plan) {
        OperationSpec spec = OperationSpec.of(lineage.root());
        if (plan.executionMode() != OperationSpec.Mode.Auto) {
            lines.add(
                    plan.executionMode() == OperationSpec.Mode.DryRun
                            ? "dry run: each command below is checked and not carried out"
                            : "controlled: each command below waits for approval");
        }
        if (spec.upgrade() != null && !plan.groups().isEmpty()) {
            hops(plan, spec.upgrade());
        }
        if (plan.groups().isEmpty()) {
            lines.add(spec.upgrade() == null ? "nothing to do" : "nothing to upgrade");
        } else if (plan.has(Command.Type.BACKUP) && plan.executionMode() != OperationSpec.Mode.DryRun) {
            // The end of the name comes from a UID, which an operation has only once it is stored.
            lines.addAll(
                    recovery(started() ? lineage.backups() : lineage.backups().replaceFirst("\\w+$", "*")));
        }
        for (Plan.Group group : plan.groups()) {
            boolean done = started()
                    && view.get(Kinds.GROUPS, group.objectName(lineage.root()))
                            .filter(found -> found.isOwnedBy(lineage.root())
                                    && Life.of(found).completed())
                            .isPresent();
            if (!done) {
                group(
                        group.order() + "-" + group.name(),
                        plan.nodes(group),
                        group.concurrency(),
                        group.template().spec());
            }
        }
        if (spec.window() != null) {
            Instant opening = spec.window().opening(view.now());
            if (opening.isAfter(view.now())) {
                obstacles.add("the maintenance window opens at " + opening);
            }
        }
        return this;
    }

    /** It is shown before the work, because afterwards there may be no API server to ask. */
    public static List<String> recovery(String backups) {
        return List.of(
                "backups: on each node, in a folder for each stage under " + backups,
                "to recover over SSH: each command's output is under " + Request.JOURNALS
                        + "; to put the files back, run",
                "  tar -xzf FOLDER/kubernetes.tar.gz -C / --exclude=manifests/etcd.yaml && systemctl restart kubelet",
                "  replaced binaries are in FOLDER too, and the old etcd.yaml may go back only together with FOLDER/etcd.db");
    }

    private boolean started() {
        return Life.of(lineage.root()).started();
    }

    private void hops(Plan plan, OperationSpec.Upgrade upgrade) {
        List<Version> hops = plan.groups().stream()
                .flatMap(group -> Version.find(group.order()).stream())
                .distinct()
                .toList();
        lines.add("now: " + Nodes.versions(plan.allNodes(), view));
        lines.add("hops: " + hops.stream().map(Version::toString).collect(Collectors.joining(", then ")));
        hops.stream()
                .limit(hops.size() - 1L)
                .filter(hop -> hop.patch() == 0
                        && upgrade.via().stream().map(Version::parse).noneMatch(hop::equals))
                .forEach(hop -> lines.add("note: " + hop + " is a first release; name a later patch with --via"));
        view.list(Nodes.ALL).stream()
                .filter(node -> !Nodes.isLinux(node))
                .forEach(node -> lines.add("note: " + node.name() + " runs Windows and is left as it is"));
    }

    public Preview group(String name, List<String> nodes, int concurrency, TaskSpec task) {
        List<KubeObject> present = nodes.stream()
                .flatMap(node -> view.get(Nodes.ALL, node).stream())
                .toList();
        boolean singly = (task.disrupts() && present.stream().allMatch(ControlPlaneTurn::isControlPlane))
                || !(task.drainedByName().isEmpty() || lineage.controls().dryRun());
        String pace = nodes.size() < 2 ? "" : ", " + (singly ? 1 : Math.min(concurrency, nodes.size())) + " at a time";
        lines.add(name + " on " + Words.some(nodes) + pace + ":");
        for (int i = 0; i < task.commands().size(); i++) {
            Command command = task.commands().get(i);
            String number = "  " + (i + 1) + ". ";
            for (String line : Script.of(command)) {
                lines.add(number + line);
                number = " ".repeat(number.length());
            }
            if (command.type() == Command.Type.DRAIN) {
                nodes.forEach(node -> command.as(Action.OnNodes.class)
                        .orElse(node)
                        .forEach(target -> drained.put(target, lineage.drainPolicy(task))));
            }
        }
        if (task.disrupts()) {
            present.forEach(this::inspect);
            task.drainedByName().forEach(other -> view.get(Nodes.ALL, other).ifPresent(this::inspectHolders));
        }
        return this;
    }

    private void inspect(KubeObject node) {
        if (!node.is("Ready")) {
            obstacles.add(node.name() + " is not Ready");
        }
        inspectHolders(node);
    }

    private void inspectHolders(KubeObject node) {
        new ControlPlane(view).objection(node).ifPresent(obstacles::add);
        NodeLock.blocker(node, lineage.root(), view)
                .filter(holder -> !holder.startsWith(
                        Kinds.TASK.singular() + "/" + lineage.root().name()))
                .ifPresent(holder -> obstacles.add(node.name() + " is locked by " + holder));
    }

    public List<String> lines() {
        Map<String, Integer> workloads = new TreeMap<>();
        List<KubeObject> awaited = new ArrayList<>();
        drained.forEach((name, policy) -> view.get(Nodes.ALL, name).ifPresent(node -> {
            Tenants tenants = Tenants.of(node, policy, view);
            tenants.evictable().forEach(pod -> workloads.merge(workload(pod), 1, Integer::sum));
            awaited.addAll(tenants.awaited());
            obstacles.addAll(new Drain(node, policy, view).obstacles());
        }));
        List<String> all = new ArrayList<>(lines);
        workloads.forEach((workload, pods) -> all.add("evicts: " + Prose.count(pods, "pod") + " of " + workload));
        awaited.forEach(pod -> all.add("waits for: pod " + Tenants.name(pod)));
        obstacles.forEach(obstacle -> all.add("would block: " + obstacle));
        return all;
    }

    private static String workload(KubeObject pod) {
        // A Deployment names its ReplicaSets after itself and this label.
        String hash = pod.label("pod-template-hash").map(value -> "-" + value).orElse("");
        return pod.owner()
                .map(owner -> owner.kind().equals("ReplicaSet")
                                && !hash.isEmpty()
                                && owner.name().endsWith(hash)
                        ? "Deployment " + pod.namespace() + "/"
                                + owner.name().substring(0, owner.name().length() - hash.length())
                        : owner.kind() + " " + pod.namespace() + "/" + owner.name())
                .orElse("namespace " + pod.namespace() + ", with no controller");
    }
}
