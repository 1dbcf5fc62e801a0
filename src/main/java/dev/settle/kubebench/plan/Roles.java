package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** The rights that an experiment's pods need, as objects to apply. */
public final class Roles {
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final Kind ROLE = new Kind(RBAC, "v1", "Role", "roles", true);
    private static final Kind BINDING = new Kind(RBAC, "v1", "RoleBinding", "rolebindings", true);

    private Roles() {}

    /** None for a benchmark of containers under the jobs engine. The kinds in a {@code manifestFrom} file are not known. */
    public static List<KubeObject> of(Experiment experiment) {
        List<JsonNode> rules = new ArrayList<>();
        if (experiment.engine() == Engine.ARGO) {
            rules.add(rule("argoproj.io", "workflowtaskresults", "create", "patch"));
        }
        for (Task task : experiment.spec().tasks()) {
            task.creates().ifPresent(resource -> {
                rules.addAll(List.of(
                        rule("", "pods", "list", "watch"),
                        rule("", "pods/log", "get"),
                        rule("", "events", "list", "watch")));
                String manifest = Objects.requireNonNullElse(resource.manifest(), "");
                for (Document document : Tags.parse(manifest, "manifest", experiment.variables(task.in(), Map.of()))) {
                    String group = document.apiVersion().contains("/")
                            ? StringUtils.substringBefore(document.apiVersion(), "/")
                            : "";
                    rules.add(rule(group, plural(document.kind()), "create", "get", "list", "watch", "delete"));
                }
            });
        }
        String namespace = experiment.job().namespace();
        String name = experiment.job().name() + "-tasks";
        JsonNode account = Json.object(
                "kind", "ServiceAccount",
                "name", Objects.requireNonNullElse(experiment.spec().serviceAccountName(), "default"),
                "namespace", namespace);
        JsonNode role = Json.object("apiGroup", RBAC, "kind", ROLE.name(), "name", name);
        return rules.isEmpty()
                ? List.of()
                : List.of(
                        KubeObject.of(
                                ROLE.ref(namespace, name),
                                "rules",
                                rules.stream().distinct().toList()),
                        KubeObject.of(BINDING.ref(namespace, name), "roleRef", role, "subjects", List.of(account)));
    }

    /** With no cluster to ask, by the convention that nearly every kind keeps. */
    private static String plural(String kind) {
        String lower = kind.toLowerCase(Locale.ROOT);
        return lower.endsWith("s") ? lower + "es" : lower.replaceFirst("(?<![aeiou])y$", "ie") + "s";
    }

    private static JsonNode rule(String group, String resource, String... verbs) {
        return Json.object("apiGroups", List.of(group), "resources", List.of(resource), "verbs", List.of(verbs));
    }
}
