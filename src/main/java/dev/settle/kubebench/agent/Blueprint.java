package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Spelling;
import dev.settle.kubebench.model.Containers;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.Layout;
import dev.settle.kubebench.model.PodTemplates;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes the objects of a resource task from the documents of its manifest. */
public final class Blueprint {
    private static final int NAME_CHARS = 52;
    private static final List<String> SET_BY_SERVER =
            List.of("generateName", "namespace", "uid", "resourceVersion", "creationTimestamp", "managedFields");

    private final CreateRequest request;
    private final TaskScope scope;
    private final String ownerUid;
    private final List<JsonNode> documents;

    Blueprint(CreateRequest request, TaskScope scope, String ownerUid, List<JsonNode> documents) {
        this.request = request;
        this.scope = scope;
        this.ownerUid = ownerUid;
        this.documents = documents;
    }

    /** @throws BadInputException unless these are objects that can be created */
    public static void check(List<Document> documents) {
        if (documents.isEmpty()) {
            throw new BadInputException("the manifest holds no object");
        }
        Set<String> seen = new HashSet<>();
        List<String> problems = new ArrayList<>();
        for (Document document : documents) {
            JsonNode metadata = document.json().path("metadata");
            String name = metadata.path("name").asText("");
            if (document.apiVersion().isEmpty()
                    || document.kind().isEmpty()
                    || (name + metadata.path("generateName").asText("")).isEmpty()) {
                problems.add(document.location() + ": an object needs apiVersion, kind and metadata.name");
            } else if (!name.isEmpty() && !seen.add(document.apiVersion() + "/" + document.kind() + "/" + name)) {
                problems.add(document.location() + ": there is already a " + document.kind() + " named "
                        + Spelling.quote(name));
            }
        }
        if (!problems.isEmpty()) {
            throw new BadInputException(String.join("; ", problems));
        }
    }

    /** What the names of one copy end in, where they have to differ from the manifest's. */
    String suffix(int copy) {
        return "-" + Names.digest(scope.experimentId(), scope.task()).substring(0, 5)
                + (request.copies() > 1 ? "-" + copy : "");
    }

    String givenName(int index) {
        return documents.get(index).at("/metadata/name").asText("");
    }

    /** A name that no other run or copy uses, and that is the same if the step is run again. */
    String ownName(int index, int copy) {
        String name = givenName(index);
        if (name.isEmpty()) {
            name = documents.get(index).at("/metadata/generateName").asText() + (index + 1);
        }
        // The tightest limit is a StatefulSet's or a CronJob's.
        int room = NAME_CHARS - suffix(copy).length();
        return (name.length() > room
                        ? name.substring(0, room - 5) + Names.digest(name).substring(0, 5)
                        : name)
                + suffix(copy);
    }

    /** One document of one copy, under this name. */
    KubeObject object(int index, int copy, Kind kind, String name, References references) {
        ObjectNode object = documents.get(index).deepCopy();
        object.remove("status");
        ObjectNode metadata =
                object.withObjectProperty("metadata").remove(SET_BY_SERVER).put("name", name);
        // Garbage collection cannot honour a namespaced owner of a cluster-scoped object.
        if (kind.namespaced()) {
            metadata.put("namespace", scope.namespace());
            if (!ownerUid.isEmpty()) {
                metadata.withArrayProperty("ownerReferences")
                        .add(((ObjectNode) Json.tree(request.owner())).put("uid", ownerUid));
            }
        }
        if (request.watch() != null) {
            // It could be collected before its verdict and its pods have been read. Its owner removes it instead.
            Stream.of("/spec", "/spec/runPolicy")
                    .map(object::at)
                    .filter(JsonNode::isObject)
                    .forEach(spec -> ((ObjectNode) spec).remove("ttlSecondsAfterFinished"));
        }
        references.follow(object);
        Map<String, String> ofCopy = scope.labels();
        ofCopy.put(Kubebench.COPY, String.valueOf(copy));
        if (request.copies() > 1 && selectsOwnPods(object)) {
            ofCopy.forEach(object.withObject("/spec/selector")::put);
        }
        Map<String, String> labels = new TreeMap<>(ofCopy);
        labels.put(Kubebench.DOCUMENT, String.valueOf(index + 1));
        PodTemplates.label(object, labels);
        for (ObjectNode template : PodTemplates.in(object)) {
            PodTemplates.label(template, labels);
            equip(template.withObjectProperty("spec"), copy);
        }
        Optional.ofNullable(request.wiring().queue()).ifPresent(queue -> PodTemplates.enqueue(object, queue));
        return new KubeObject(kind, object);
    }

    /** Such a Service would otherwise send to the pods of every copy. */
    private boolean selectsOwnPods(JsonNode object) {
        Map<String, String> selector = Json.strings(object.at("/spec/selector"));
        return object.path("kind").asText().equals("Service")
                && !selector.isEmpty()
                && documents.stream()
                        .flatMap(document -> PodTemplates.in(document).stream())
                        .anyMatch(template ->
                                Selector.of(selector).matches(Json.strings(template.at("/metadata/labels"))));
    }

    private void equip(ObjectNode pod, int copy) {
        Layout layout = new Layout(scope.experimentId());
        List<JsonNode> variables = new ArrayList<>(layout.variables());
        variables.add(Containers.variable("KUBEBENCH_COPY", String.valueOf(copy)));
        variables.add(Containers.variable("KUBEBENCH_NAME_SUFFIX", request.copies() > 1 ? suffix(copy) : ""));
        Containers.addVolumes(pod, request.wiring().volumes());
        for (String list : List.of("initContainers", "containers")) {
            for (JsonNode item : pod.path(list)) {
                if (item instanceof ObjectNode container) {
                    Containers.addVariables(container, variables);
                    Containers.addMounts(container, request.wiring().mounts());
                    if (request.wiring().captureResult() && list.equals("containers")) {
                        Containers.captureResult(container, layout);
                    }
                }
            }
        }
    }
}
