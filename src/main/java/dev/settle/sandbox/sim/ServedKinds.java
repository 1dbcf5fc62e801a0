package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The kinds whose objects can be watched and deleted. */
public final class ServedKinds {
    /** With the fields that {@link #of} reads. */
    public static final Source CRDS = Source.of(Kind.CRD)
            .keeping(Fields.of(
                    "spec.group",
                    "spec.names",
                    "spec.scope",
                    "spec.versions.name",
                    "spec.versions.served",
                    "status.conditions"));

    private ServedKinds() {}

    /** Kubernetes' own kinds, which are all that there is when the sandbox starts. */
    static List<Kind> builtIn(Api api) {
        List<Kind> kinds = new ArrayList<>(in(api, "", "v1"));
        for (JsonNode group : api.getJson("/apis").path("groups")) {
            // This group serves the core Events a second time.
            if (!group.path("name").asText().equals("events.k8s.io")) {
                kinds.addAll(in(
                        api,
                        group.path("name").asText(),
                        group.at("/preferredVersion/version").asText()));
            }
        }
        return kinds;
    }

    private static List<Kind> in(Api api, String group, String version) {
        JsonNode resources = api.getJson(group.isEmpty() ? "/api/v1" : "/apis/" + group + "/" + version)
                .path("resources");
        return Json.items(resources).stream()
                .filter(served ->
                        Json.items(served.path("verbs")).containsAll(List.of(Json.tree("watch"), Json.tree("delete"))))
                .map(served -> new Kind(
                        group,
                        version,
                        served.path("kind").asText(),
                        served.path("name").asText(),
                        served.path("namespaced").asBoolean()))
                .toList();
    }

    /** The kind that a CRD defines, once it is served. */
    public static Optional<Kind> of(KubeObject crd) {
        return Json.items(crd.at("/spec/versions")).stream()
                .filter(version ->
                        crd.is("Established") && version.path("served").asBoolean())
                .findFirst()
                .map(version -> new Kind(
                        crd.text("/spec/group"),
                        version.path("name").asText(),
                        crd.text("/spec/names/kind"),
                        crd.text("/spec/names/plural"),
                        crd.text("/spec/scope").equals("Namespaced")));
    }
}
