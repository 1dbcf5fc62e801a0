package dev.settle.serve.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Permission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Roles that hold exactly the declared permissions, each in the narrowest place. */
final class Rbac {
    static final String GROUP = "rbac.authorization.k8s.io";
    static final Kind ROLE = new Kind(GROUP, "v1", "Role", "roles", true);
    static final Kind BINDING = new Kind(GROUP, "v1", "RoleBinding", "rolebindings", true);
    static final Kind CLUSTER_ROLE = new Kind(GROUP, "v1", "ClusterRole", "clusterroles", false);
    static final Kind CLUSTER_BINDING = new Kind(GROUP, "v1", "ClusterRoleBinding", "clusterrolebindings", false);
    static final Kind SERVICE_ACCOUNT = new Kind("", "v1", "ServiceAccount", "serviceaccounts", true);

    private Rbac() {}

    /**
     * A service account, and its roles and bindings.
     *
     * @param name of the roles
     * @param objectNamespace where the reconciled objects are; empty for everywhere
     */
    static List<KubeObject> account(
            Ref account, String name, List<Permission> permissions, String systemNamespace, String objectNamespace) {
        Map<String, List<Permission>> byNamespace = new TreeMap<>();
        for (Permission permission : permissions) {
            String namespace = switch (permission.scope()) {
                case CLUSTER -> "";
                case SYSTEM_NAMESPACE -> systemNamespace;
                case OBJECT_NAMESPACE -> objectNamespace;
            };
            byNamespace.computeIfAbsent(namespace, key -> new ArrayList<>()).add(permission);
        }
        JsonNode subject =
                Json.object("kind", SERVICE_ACCOUNT.name(), "namespace", account.namespace(), "name", account.name());
        List<KubeObject> objects = new ArrayList<>(List.of(KubeObject.of(account)));
        byNamespace.forEach((namespace, granted) -> objects.addAll(bound(namespace, name, rules(granted), subject)));
        return objects;
    }

    /** A role and its binding; the cluster's if the namespace is empty. */
    static List<KubeObject> bound(String namespace, String name, List<JsonNode> rules, JsonNode subject) {
        Kind role = namespace.isEmpty() ? CLUSTER_ROLE : ROLE;
        Kind binding = namespace.isEmpty() ? CLUSTER_BINDING : BINDING;
        JsonNode reference = Json.object("apiGroup", GROUP, "kind", role.name(), "name", name);
        return List.of(
                KubeObject.of(role.ref(namespace, name), "rules", rules),
                KubeObject.of(binding.ref(namespace, name), "roleRef", reference, "subjects", List.of(subject)));
    }

    static JsonNode toGet(Ref object) {
        return Json.object(
                "apiGroups", List.of(object.kind().group()),
                "resources", List.of(object.kind().plural()),
                "resourceNames", List.of(object.name()),
                "verbs", List.of("get"));
    }

    /** One rule for all of a group's resources that need the same verbs, in a fixed order. */
    private static List<JsonNode> rules(List<Permission> permissions) {
        Map<String, Map<String, Set<String>>> groups = new TreeMap<>();
        permissions.forEach(permission -> groups.computeIfAbsent(permission.group(), group -> new TreeMap<>())
                .computeIfAbsent(permission.resource(), resource -> new TreeSet<>())
                .addAll(permission.verbs()));
        List<JsonNode> rules = new ArrayList<>();
        groups.forEach((group, resources) -> {
            Map<Set<String>, List<String>> byVerbs = new LinkedHashMap<>();
            resources.forEach((resource, verbs) ->
                    byVerbs.computeIfAbsent(verbs, key -> new ArrayList<>()).add(resource));
            byVerbs.forEach((verbs, names) -> rules.add(
                    Json.object("apiGroups", List.of(group), "resources", names, "verbs", List.copyOf(verbs))));
        });
        return rules;
    }
}
