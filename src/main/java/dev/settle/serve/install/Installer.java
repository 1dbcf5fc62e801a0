package dev.settle.serve.install;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.SystemNamespace;
import dev.settle.reconcile.engine.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Applies an installation. Doing it again changes only what differs.
 *
 * @param done hears what became of each object: created, updated, adopted, unchanged or deleted
 */
public record Installer(Api api, Installation installation, BiConsumer<Ref, String> done, Consumer<String> warn) {
    private static final String ENFORCE = "pod-security.kubernetes.io/enforce";

    /** @param adopt whether to take over CRDs that something else installed */
    public void install(boolean adopt) {
        List<KubeObject> parts = installation.parts();
        Optional<KubeObject> namespace = api.get(SystemNamespace.of(home()).ref());
        check(parts, namespace);
        installCrds(adopt);
        if (namespace.isEmpty()) {
            SystemNamespace.create(api, home());
        } else if (!namespace.get().label(ENFORCE).equals(Optional.of("privileged"))) {
            warn.accept("namespace " + home() + " is not labelled " + ENFORCE
                    + "=privileged, so it may refuse the node agent");
        }
        done.accept(SystemNamespace.of(home()).ref(), namespace.isEmpty() ? "created" : "unchanged");
        for (KubeObject part : parts) {
            Optional<String> before = api.get(part.ref()).map(KubeObject::resourceVersion);
            String after = api.apply(part, false).resourceVersion();
            done.accept(
                    part.ref(),
                    before.map(version -> version.equals(after) ? "unchanged" : "updated")
                            .orElse("created"));
        }
        if (!installation.crdsOnly()) {
            pruneRoles(parts);
        }
    }

    /** Finds what would stop the install half-way. */
    private void check(List<KubeObject> parts, Optional<KubeObject> namespace) {
        if (namespace.filter(KubeObject::terminating).isPresent()) {
            throw new BadInputException("namespace " + home() + " is being deleted; try again when it is gone");
        }
        String watched = installation.selection().namespace();
        if (!watched.isEmpty()
                && !watched.equals(home())
                && api.get(Kind.NAMESPACE.ref("", watched)).isEmpty()) {
            throw new BadInputException("there is no namespace " + watched);
        }
        List<Permission> needed = new ArrayList<>();
        if (namespace.isEmpty()) {
            needed.add(Permission.to(Permission.Scope.CLUSTER, Kind.NAMESPACE, "create"));
        }
        parts.forEach(part -> needed.add(Permission.to(
                part.namespace().equals(home()) ? Permission.Scope.SYSTEM_NAMESPACE : Permission.Scope.CLUSTER,
                part.kind(),
                "get",
                "create",
                "patch")));
        List<String> missing = new Access(api, installation.settings()).missing(needed, "");
        if (!missing.isEmpty()) {
            throw new ApiException(403, "to install you lack the right to: " + String.join("; ", missing));
        }
        // The server's own objections, such as a policy or a role wider than the user's, as far as it can be asked yet.
        parts.stream()
                .filter(part -> namespace.isPresent() || !part.namespace().equals(home()))
                .filter(part -> part.at("/roleRef").isMissingNode())
                .forEach(part -> api.apply(part, true));
    }

    private void installCrds(boolean adopt) {
        List<Crds.Installed> crds = Crds.install(api, installation.selection().definitions(), adopt);
        for (Crds.Installed crd : crds) {
            done.accept(Kind.CRD.ref("", crd.name()), crd.action().name().toLowerCase(Locale.ROOT));
            crd.warnings().forEach(warn);
        }
        if (crds.stream().anyMatch(crd -> crd.action() == Crds.Action.ADOPTED)) {
            warn.accept(
                    "stop the controller that used the adopted CRDs, if it still runs: two controllers undo each other's work");
        }
    }

    /** An install that watched another namespace left its rights there. */
    private void pruneRoles(List<KubeObject> wanted) {
        for (Kind kind : List.of(Rbac.BINDING, Rbac.ROLE)) {
            for (KubeObject old : api.list(Installation.partsOf(kind, home()))) {
                if (wanted.stream().noneMatch(part -> part.ref().equals(old.ref()))) {
                    api.deleteIfPresent(old);
                    done.accept(old.ref(), "deleted");
                }
            }
        }
    }

    private String home() {
        return installation.settings().systemNamespace();
    }
}
