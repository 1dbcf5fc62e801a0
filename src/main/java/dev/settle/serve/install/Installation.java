package dev.settle.serve.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.SystemNamespace;
import dev.settle.reconcile.engine.Settings;
import dev.settle.serve.Controller;
import dev.settle.serve.MetricsGate;
import dev.settle.serve.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code controller install} puts in a cluster.
 *
 * @param image settle's own, for the controller and the agents
 * @param crdsOnly whether to leave out the controller itself
 * @param moreArguments features' own options for {@code controller serve}
 */
public record Installation(
        Selection selection,
        Settings settings,
        Optional<String> image,
        List<String> pullSecrets,
        boolean crdsOnly,
        List<String> moreArguments) {

    static final Kind DEPLOYMENT = new Kind("apps", "v1", "Deployment", "deployments", true);
    /** In the order of their removal. */
    static final List<Kind> KINDS = List.of(
            DEPLOYMENT,
            Rbac.CLUSTER_BINDING,
            Rbac.BINDING,
            Rbac.CLUSTER_ROLE,
            Rbac.ROLE,
            Rbac.SERVICE_ACCOUNT,
            Kind.CONFIG_MAP);

    static final String NAME = "settle-controller";
    /** Marks every part with its system namespace, so that an uninstall finds them whatever flags made them. */
    private static final String LABEL = "settle.dev/installation";

    private static final String CONTROLLERS = "--controllers=";
    private static final String NAMESPACE = "--namespace=";

    /** Everything, in an order in which it can be applied. */
    public List<KubeObject> all() {
        List<KubeObject> objects =
                new ArrayList<>(selection.definitions().stream().map(Crds::of).toList());
        objects.add(SystemNamespace.of(settings.systemNamespace()));
        objects.addAll(parts());
        return objects;
    }

    /** What an uninstall removes: all but the CRDs and the namespace. */
    List<KubeObject> parts() {
        List<KubeObject> parts = new ArrayList<>();
        image.ifPresent(name -> {
            parts.addAll(signpost(name));
            if (!crdsOnly) {
                parts.addAll(controller(name));
            }
        });
        return parts.stream()
                .map(part -> part.managed().withLabels(Map.of(LABEL, settings.systemNamespace())))
                .toList();
    }

    static Source partsOf(Kind kind, String systemNamespace) {
        return Source.of(kind).labelled(Selector.of(Map.of(LABEL, systemNamespace)));
    }

    /** Lets a one-shot with rights in one namespace find the image, and see that a controller is there. */
    private List<KubeObject> signpost(String name) {
        List<KubeObject> objects = new ArrayList<>();
        objects.add(KubeObject.of(settings.installation(), "data", Map.of(Settings.AGENT_IMAGE_KEY, name)));
        objects.addAll(Rbac.bound(
                settings.systemNamespace(),
                "settle-discovery",
                List.of(Rbac.toGet(settings.installation()), Rbac.toGet(settings.leaderLease())),
                Json.object("apiGroup", Rbac.GROUP, "kind", "Group", "name", "system:authenticated")));
        return objects;
    }

    private List<KubeObject> controller(String name) {
        String home = settings.systemNamespace();
        // Installations in two namespaces must not share their cluster-wide objects.
        String suffix = home.equals(Settings.SYSTEM_NAMESPACE) ? "" : "-" + home;
        List<Permission> permissions = Controller.permissions(selection, Permission.Scope.SYSTEM_NAMESPACE, true);
        List<KubeObject> objects = new ArrayList<>(Rbac.account(
                Rbac.SERVICE_ACCOUNT.ref(home, NAME), NAME + suffix, permissions, home, selection.namespace()));
        JsonNode metrics = Json.object("nonResourceURLs", List.of(MetricsGate.PATH), "verbs", List.of("get"));
        objects.add(
                KubeObject.of(Rbac.CLUSTER_ROLE.ref("", "settle-metrics-reader" + suffix), "rules", List.of(metrics)));
        objects.add(ControllerDeployment.of(DEPLOYMENT.ref(home, NAME), name, arguments(), pullSecrets));
        return objects;
    }

    private List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of(
                "controller",
                "serve",
                "--system-namespace=" + settings.systemNamespace(),
                "--leader-lease=" + settings.leaderLease().name()));
        if (selection.narrowed()) {
            arguments.add(CONTROLLERS + String.join(",", selection.names()));
        }
        if (!selection.namespace().isEmpty()) {
            arguments.add(NAMESPACE + selection.namespace());
        }
        arguments.addAll(moreArguments);
        return arguments;
    }

    /** What a Deployment was installed to drive. A controller that only another version has is left out. */
    static Selection selectionOf(KubeObject deployment, List<Feature> all) {
        String namespace = argument(deployment, NAMESPACE).orElse("");
        Optional<List<String>> names = argument(deployment, CONTROLLERS).map(text -> List.of(text.split(",", -1)));
        List<Feature> named = all.stream()
                .filter(feature -> names.isEmpty() || names.get().contains(feature.name()))
                .toList();
        return new Selection(named, namespace, names.isPresent());
    }

    private static Optional<String> argument(KubeObject deployment, String prefix) {
        return Json.items(deployment.at("/spec/template/spec/containers/0/args")).stream()
                .map(JsonNode::asText)
                .filter(argument -> argument.startsWith(prefix))
                .map(argument -> argument.substring(prefix.length()))
                .findFirst();
    }
}
