package dev.settle.reconcile.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Permission.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The rights that driving takes, and whether we have them. */
public final class Access {
    private static final String GROUP = "authorization.k8s.io";
    private static final Kind RULES = new Kind(GROUP, "v1", "SelfSubjectRulesReview", "selfsubjectrulesreviews", false);
    private static final Kind REVIEW =
            new Kind(GROUP, "v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews", false);

    private final Api api;
    private final Settings settings;
    private final Map<String, JsonNode> rulesByNamespace = new ConcurrentHashMap<>();
    private final Map<Need, Boolean> reviewed = new ConcurrentHashMap<>();

    private record Need(String verb, String group, String resource, String namespace) {
        @Override
        public String toString() {
            String[] parts = resource.split("/", -1);
            return verb + " " + parts[0] + (group.isEmpty() ? "" : "." + group)
                    + (parts.length > 1 ? "/" + parts[1] : "")
                    + (namespace.isEmpty() ? "" : " in namespace " + namespace);
        }
    }

    public Access(Api api, Settings settings) {
        this.api = api;
        this.settings = settings;
    }

    /** A feature's own permissions, and the engine's for each of its kinds. */
    public static List<Permission> toDrive(Feature feature) {
        List<Permission> all = new ArrayList<>(feature.permissions());
        feature.reconcilers()
                .forEach(
                        reconciler -> all.addAll(toDrive(reconciler.definition().kind())));
        return all.stream().distinct().toList();
    }

    private static List<Permission> toDrive(Kind kind) {
        Scope own = kind.namespaced() ? Scope.OBJECT_NAMESPACE : Scope.CLUSTER;
        return List.of(
                Permission.toRead(own, kind),
                Permission.to(own, kind, "patch").on("status"),
                // Some clusters ask for this before an owner reference may block its owner's deletion.
                Permission.to(own, kind, "update").on("finalizers").optional(),
                Permission.to(
                        kind.namespaced() ? own : Scope.SYSTEM_NAMESPACE,
                        Kind.LEASE,
                        "get",
                        "list",
                        "create",
                        "patch",
                        "delete"),
                Permission.to(own, Kind.EVENT, "create").optional());
    }

    /** The required permissions that we lack, each as in "create jobs.batch in namespace ci". */
    public List<String> missing(List<Permission> permissions, String objectNamespace) {
        return permissions.stream()
                .filter(Permission::required)
                .flatMap(permission -> permission.verbs().stream()
                        .map(verb -> new Need(
                                verb,
                                permission.group(),
                                permission.resource(),
                                namespaceOf(permission, objectNamespace))))
                .distinct()
                .filter(need -> !isListed(need) && !reviewed.computeIfAbsent(need, this::isAllowed))
                .map(Need::toString)
                .toList();
    }

    private String namespaceOf(Permission permission, String objectNamespace) {
        return switch (permission.scope()) {
            case CLUSTER -> "";
            case SYSTEM_NAMESPACE -> settings.systemNamespace();
            case OBJECT_NAMESPACE -> objectNamespace;
        };
    }

    /**
     * One review lists a namespace's rules, so the usual answer costs one request. It may leave rules out, and it
     * cannot tell a cluster's from a namespace's: a name that no namespace can have shows the cluster's alone.
     */
    private boolean isListed(Need need) {
        return isListedIn("settle.cluster", need)
                || (!need.namespace().isEmpty() && isListedIn(need.namespace(), need));
    }

    private boolean isListedIn(String namespace, Need need) {
        JsonNode rules = rulesByNamespace.computeIfAbsent(
                namespace, name -> review(RULES, Json.object("namespace", name)).at("/status/resourceRules"));
        return Json.items(rules).stream()
                .anyMatch(rule -> rule.path("resourceNames").isEmpty()
                        && has(rule, "verbs", need.verb())
                        && has(rule, "apiGroups", need.group())
                        && has(rule, "resources", need.resource()));
    }

    private static boolean has(JsonNode rule, String list, String wanted) {
        return Json.items(rule.path(list)).stream()
                .anyMatch(item -> item.asText().equals("*") || item.asText().equals(wanted));
    }

    private boolean isAllowed(Need need) {
        String[] parts = need.resource().split("/", -1);
        JsonNode attributes = Json.object(
                "verb", need.verb(),
                "group", need.group(),
                "resource", parts[0],
                "subresource", parts.length > 1 ? parts[1] : null,
                "namespace", need.namespace());
        return review(REVIEW, Json.object("resourceAttributes", attributes))
                .at("/status/allowed")
                .asBoolean();
    }

    private KubeObject review(Kind kind, JsonNode spec) {
        return api.create(KubeObject.of(kind.ref("", ""), "spec", spec));
    }
}
