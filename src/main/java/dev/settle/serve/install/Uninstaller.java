package dev.settle.serve.install;

import dev.settle.cluster.Api;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.engine.Settings;
import dev.settle.reconcile.engine.Status;
import dev.settle.serve.Selection;
import dev.settle.text.Prose;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Takes the controller out of a cluster. The CRDs, users' objects and whatever is on the nodes all stay. */
public final class Uninstaller {
    private static final int NAMES_SHOWN = 10;

    private final Api api;
    private final Settings settings;
    private final Selection driven;
    private final List<KubeObject> parts = new ArrayList<>();
    /** Of each CRD that is settle's. */
    private final Map<Definition, List<KubeObject>> objects = new LinkedHashMap<>();

    /** Something that stays, and the command that removes it. */
    public record Leftover(String what, String command) {}

    /** Only reads. */
    public Uninstaller(Api api, Settings settings, List<Feature> features) {
        this.api = api;
        this.settings = settings;
        Installation.KINDS.forEach(
                kind -> parts.addAll(api.list(Installation.partsOf(kind, settings.systemNamespace()))));
        Selection everything = new Selection(features, "", false);
        // With no controller, any run may rely on the record of the image.
        this.driven = parts.stream()
                .filter(part -> part.kind().equals(Installation.DEPLOYMENT))
                .map(deployment -> Installation.selectionOf(deployment, features))
                .findFirst()
                .orElse(everything);
        for (Definition definition : everything.definitions()) {
            if (api.get(Kind.CRD.ref("", definition.kind().resource()))
                    .filter(Crds::isOurs)
                    .isPresent()) {
                objects.put(definition, api.list(Source.of(definition.kind()).keeping(Fields.of("status.conditions"))));
            }
        }
    }

    /** What is to go. */
    public List<KubeObject> parts() {
        return List.copyOf(parts);
    }

    /** @throws BadInputException that names the controller's work */
    public void requireNoActiveWork() {
        List<String> active = objects.entrySet().stream()
                .filter(kind -> !kind.getKey().is(Definition.Trait.PART)
                        && driven.definitions().contains(kind.getKey()))
                .flatMap(kind -> kind.getValue().stream())
                .filter(object ->
                        driven.namespace().isEmpty() || driven.namespace().equals(object.namespace()))
                .filter(object -> object.terminating()
                        || Status.last(object)
                                .filter(Outcome.Working.class::isInstance)
                                .isPresent())
                .map(object -> object + (object.namespace().isEmpty() ? "" : " in namespace " + object.namespace()))
                .toList();
        if (!active.isEmpty()) {
            throw new BadInputException("work is under way on " + Prose.some(active, NAMES_SHOWN)
                    + "; wait for it, or pass --force and finish it with `settle apply`");
        }
    }

    /** Comes first, so that the pods still have the right to release their Leases as they stop. */
    public void removeDeployment(Consumer<Ref> removed) {
        parts.stream()
                .filter(part -> part.kind().equals(Installation.DEPLOYMENT))
                .forEach(part -> remove(part, removed));
    }

    /** The leader Lease goes too: while it exists, a one-shot without rights would wait for its holder. */
    public void removeTheRest(Consumer<Ref> removed) {
        parts.stream()
                .filter(part -> !part.kind().equals(Installation.DEPLOYMENT))
                .forEach(part -> remove(part, removed));
        api.get(settings.leaderLease()).ifPresent(lease -> remove(lease, removed));
    }

    private void remove(KubeObject object, Consumer<Ref> removed) {
        api.deleteIfPresent(object);
        removed.accept(object.ref());
    }

    /** In the order in which to remove them: a Shim needs its CRD and the namespace to clean its nodes. */
    public List<Leftover> leftovers() {
        Optional<String> image = parts.stream()
                .filter(part -> part.ref().equals(settings.installation()))
                .map(record -> record.text("/data/" + Settings.AGENT_IMAGE_KEY))
                .findFirst();
        String flags = image.map(name -> " --agent-image " + name).orElse("")
                + (settings.systemNamespace().equals(Settings.SYSTEM_NAMESPACE)
                        ? ""
                        : " --system-namespace " + settings.systemNamespace());
        List<Leftover> left = new ArrayList<>();
        objects.forEach((definition, found) -> {
            Kind kind = definition.kind();
            if (!found.isEmpty() && !definition.is(Definition.Trait.PART)) {
                // Namespaced kinds have no clean-up that the garbage collector does not do.
                String command = kind.namespaced()
                        ? "kubectl delete " + kind.resource() + " --all -A"
                        : "kubectl get " + kind.resource() + " -o yaml | settle delete -f -" + flags;
                left.add(new Leftover(found.size() + " " + kind.name(), command));
            }
        });
        if (!objects.isEmpty()) {
            String names = objects.keySet().stream()
                    .map(definition -> definition.kind().resource())
                    .collect(Collectors.joining(" "));
            left.add(new Leftover(objects.size() + " CRDs", "kubectl delete crd " + names));
        }
        api.get(Kind.NAMESPACE.ref("", settings.systemNamespace()))
                .filter(namespace -> namespace.label(KubeObject.MANAGED_BY).equals(Optional.of("settle")))
                .ifPresent(namespace ->
                        left.add(new Leftover("the namespace", "kubectl delete namespace " + namespace.name())));
        return left;
    }
}
