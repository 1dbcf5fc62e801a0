package dev.settle.queue.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Selector;
import java.util.List;
import java.util.Map;

/**
 * Which nodes a pod may go to.
 *
 * @param affinity the terms of its required node affinity, one of which must hold
 * @param gates the scheduling gates that keep it from every node
 */
public record Placement(
        Map<String, String> nodeSelector, List<Term> affinity, List<Toleration> tolerations, List<String> gates) {

    private static final Placement ANYWHERE = new Placement(Map.of(), List.of(), List.of(), List.of());

    private static final String REQUIRED = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution";
    /** The paths under a pod's spec that are read. */
    public static final List<String> PATHS = List.of("nodeSelector", REQUIRED, "tolerations", "schedulingGates");

    public record Term(Selector labels, Selector fields) {
        boolean matches(NodeRow node) {
            boolean empty = labels.terms().isEmpty() && fields.terms().isEmpty();
            return !empty
                    && isValid(labels)
                    && isValid(fields)
                    && labels.matches(node.labels())
                    && fields.matches(Map.of("metadata.name", node.name()));
        }

        /** To the scheduler, a comparison with anything but one integer matches no node. */
        private static boolean isValid(Selector selector) {
            return selector.terms().stream()
                    .filter(term -> term.operator() == Selector.Operator.Gt || term.operator() == Selector.Operator.Lt)
                    .allMatch(term ->
                            term.values().size() == 1 && term.values().get(0).matches("[-+]?\\d{1,18}"));
        }
    }

    public record Toleration(String key, String operator, String value, String effect) {
        boolean tolerates(Taint taint) {
            return (effect.isEmpty() || effect.equals(taint.effect()))
                    && (key.isEmpty() || key.equals(taint.key()))
                    && (operator.equals("Exists") || value.equals(taint.value()));
        }
    }

    /** @throws IllegalArgumentException if a term has an unknown operator */
    public static Placement of(JsonNode podSpec) {
        if (!podSpec.has("nodeSelector")
                && !podSpec.has("affinity")
                && !podSpec.has("tolerations")
                && !podSpec.has("schedulingGates")) {
            return ANYWHERE;
        }
        return new Placement(
                Json.strings(podSpec.path("nodeSelector")),
                Json.items(podSpec.at("/" + REQUIRED.replace('.', '/') + "/nodeSelectorTerms")).stream()
                        .map(term ->
                                new Term(selector(term.path("matchExpressions")), selector(term.path("matchFields"))))
                        .toList(),
                Json.items(podSpec.path("tolerations")).stream()
                        .map(one -> new Toleration(
                                one.path("key").asText(),
                                one.path("operator").asText(),
                                one.path("value").asText(),
                                one.path("effect").asText()))
                        .toList(),
                Json.items(podSpec.path("schedulingGates")).stream()
                        .map(gate -> gate.path("name").asText())
                        .toList());
    }

    private static Selector selector(JsonNode expressions) {
        return Selector.of(Json.object("matchExpressions", expressions));
    }

    public boolean selects(NodeRow node) {
        return node.labels().entrySet().containsAll(nodeSelector.entrySet())
                && (affinity.isEmpty() || affinity.stream().anyMatch(term -> term.matches(node)));
    }

    public boolean tolerates(Taint taint) {
        return tolerations.stream().anyMatch(toleration -> toleration.tolerates(taint));
    }
}
