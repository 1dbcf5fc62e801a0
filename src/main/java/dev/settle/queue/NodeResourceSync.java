package dev.settle.queue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.queue.model.NodeRow;
import dev.settle.queue.model.Placement;
import dev.settle.queue.model.PodRow;
import dev.settle.queue.model.Resources;
import dev.settle.queue.model.Status;
import dev.settle.queue.model.Taint;
import dev.settle.queue.observe.LivePod;
import dev.settle.queue.observe.Survey;
import dev.settle.queue.observe.Watched;
import dev.settle.queue.store.Book;
import dev.settle.queue.store.Delta;
import dev.settle.queue.store.Ledger;
import dev.settle.queue.store.Stored;
import dev.settle.queue.store.Table;
import dev.settle.reconcile.View;
import dev.settle.text.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps what each node supplies and what each pod requests, counted as kube-scheduler counts them. */
final class NodeResourceSync extends StoredSync {
    /** Every pod has tolerations, and only these few need them; so they have a source of their own. */
    private static final Source UNSCHEDULED = Source.of(Kind.POD)
            .where("spec.nodeName=")
            .keeping(Fields.of(
                    Placement.PATHS.stream().map(path -> "spec." + path).toArray(String[]::new)));

    NodeResourceSync(Ledger ledger) {
        super(ledger, Book.NODES, "");
    }

    @Override
    Extras compare(Survey survey, Stored stored, Delta delta) {
        Map<String, Resources> used = new HashMap<>();
        List<PodRow> pods = new ArrayList<>();
        for (KubeObject object : survey.require(Watched.PODS)) {
            LivePod pod = LivePod.of(object);
            if (pod.holds()) {
                used.merge(pod.node(), pod.footprint(), Resources::plus);
            }
            if (!pod.ended()) {
                pods.add(
                        pod.awaitsNode()
                                ? row(pod, placement(object, survey.view()))
                                : object.derive(PodRow.class, same -> row(pod, null)));
            }
        }
        delta.replace(Table.PODS, pods);
        delta.replace(
                Table.NODES,
                survey.require(Watched.NODES).stream()
                        .map(node -> node.derive(NodeRow.class, NodeResourceSync::unused)
                                .using(used.getOrDefault(node.name(), Resources.NONE)))
                        .toList());
        return Extras.NONE;
    }

    @Override
    String summary(Stored stored) {
        return Prose.count(stored.rows(Table.NODES).size(), "node") + ", "
                + Prose.count(stored.rows(Table.PODS).size(), "pod");
    }

    private static PodRow row(LivePod pod, @Nullable Placement placement) {
        KubeObject object = pod.object();
        return new PodRow(
                pod.uid(),
                object.namespace(),
                object.name(),
                pod.node(),
                pod.state().status().orElse(Status.RUNNING),
                pod.state().reason(),
                pod.state().message(),
                pod.requests(),
                pod.parts(),
                placement);
    }

    private static @Nullable Placement placement(KubeObject pod, View view) {
        return view.get(UNSCHEDULED, pod.namespace(), pod.name())
                .map(found -> found.derive(
                        Placement.class, whole -> Placement.of(whole.json().path("spec"))))
                .orElse(null);
    }

    private static NodeRow unused(KubeObject node) {
        String ip = "";
        for (JsonNode address : node.at("/status/addresses")) {
            ip = address.path("type").asText().equals("InternalIP")
                    ? address.path("address").asText()
                    : ip;
        }
        List<Taint> taints = Json.items(node.at("/spec/taints")).stream()
                .map(taint -> new Taint(
                        taint.path("key").asText(),
                        taint.path("value").asText(),
                        taint.path("effect").asText()))
                .filter(taint -> !taint.effect().equals("PreferNoSchedule"))
                .toList();
        return new NodeRow(
                node.uid(),
                node.name(),
                ip,
                node.is("Ready"),
                node.at("/spec/unschedulable").asBoolean(),
                cardType(node),
                node.labels(),
                taints,
                Resources.parse(node.at("/status/allocatable")),
                Resources.NONE);
    }

    private static String cardType(KubeObject node) {
        return node.annotation("gpu.topo")
                .flatMap(NodeResourceSync::firstModel)
                .or(() -> node.annotation("paddleflow/card-type"))
                .or(() -> node.label("nvidia.com/gpu.product"))
                .orElse("");
    }

    private static Optional<String> firstModel(String topology) {
        try {
            return Optional.ofNullable(Json.parse(topology).at("/0/Model").textValue());
        } catch (IllegalArgumentException notJson) {
            return Optional.empty();
        }
    }
}
