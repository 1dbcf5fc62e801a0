package dev.settle.cli;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.engine.Access;
import dev.settle.reconcile.engine.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Whether this user may drive some objects, or must leave them to a controller. */
final class Rights {
    private final Api api;
    private final Settings settings;
    private final Access access;
    private final Map<Place, List<String>> missing = new ConcurrentHashMap<>();

    private record Place(Kind kind, String namespace) {}

    Rights(Api api, Settings settings) {
        this.api = api;
        this.settings = settings;
        this.access = new Access(api, settings);
    }

    /** @throws ApiException that names what is missing */
    void requireToDrive(KubeObject object) {
        refuse(object, "drive", missingToDrive(object));
    }

    /** @throws ApiException unless the user may use these verbs on the object, and can drive it or has a controller */
    void requireTo(KubeObject object, String... verbs) {
        Permission.Scope scope =
                object.kind().namespaced() ? Permission.Scope.OBJECT_NAMESPACE : Permission.Scope.CLUSTER;
        refuse(
                object,
                "change",
                access.missing(List.of(Permission.to(scope, object.kind(), verbs)), object.namespace()));
        if (!missingToDrive(object).isEmpty() && controller().isEmpty()) {
            requireToDrive(object);
        }
    }

    /** Whether any of these is known, by an earlier question, to be beyond this user. */
    boolean knowsMissing() {
        return missing.values().stream().anyMatch(verbs -> !verbs.isEmpty());
    }

    List<String> missingToDrive(KubeObject object) {
        return missing.computeIfAbsent(
                new Place(object.kind(), object.namespace()),
                place -> access.missing(
                        Access.toDrive(Features.featureOf(place.kind())), settings.homeOf(object.ref())));
    }

    /** The leader of an installed controller, if there is one. */
    Optional<String> controller() {
        try {
            return api.get(settings.leaderLease()).map(lease -> lease.text("/spec/holderIdentity"));
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static void refuse(KubeObject object, String verb, List<String> missing) {
        if (!missing.isEmpty()) {
            throw new ApiException(
                    403,
                    "to " + verb + " " + object + " you lack the right to: " + String.join("; ", missing)
                            + ". `settle controller manifests --ci-role` prints a role that has them");
        }
    }
}
