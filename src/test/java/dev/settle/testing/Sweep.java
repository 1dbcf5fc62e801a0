package dev.settle.testing;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Source;
import dev.settle.sandbox.LocalCluster;
import dev.settle.sandbox.sim.ServedKinds;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/** Empties the shared cluster between tests, whatever finalizers stand in the way. */
final class Sweep {
    private static final Fields METADATA = Fields.of();
    private static final Selector NOT_BUILT_IN = Selector.parse("!kubernetes.io/bootstrapping");
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final String ADMISSION = "admissionregistration.k8s.io";

    private Sweep() {}

    /** Returns the UIDs of the Jobs that it deleted. */
    static Set<String> clear(LocalCluster cluster) throws IOException {
        Api api = cluster.api();
        List<Source> sources = new ArrayList<>(List.of(
                Source.of(new Kind(
                        ADMISSION,
                        "v1",
                        "ValidatingAdmissionPolicyBinding",
                        "validatingadmissionpolicybindings",
                        false)),
                Source.of(new Kind(
                        ADMISSION, "v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", false))));
        api.list(ServedKinds.CRDS)
                .forEach(crd -> ServedKinds.of(crd).map(Source::of).ifPresent(sources::add));
        List.of(Kind.JOB, Kind.POD, Kind.NODE, Kind.RUNTIME_CLASS).forEach(kind -> sources.add(Source.of(kind)));
        List.of(Kind.EVENT, Kind.LEASE, Kind.CONFIG_MAP, Kind.SECRET)
                .forEach(kind -> sources.add(Source.of(kind).in("default")));
        sources.add(Source.of(new Kind(RBAC, "v1", "ClusterRoleBinding", "clusterrolebindings", false))
                .labelled(NOT_BUILT_IN));
        sources.add(Source.of(new Kind(RBAC, "v1", "ClusterRole", "clusterroles", false))
                .labelled(NOT_BUILT_IN));
        Source namespaces = Source.of(Kind.NAMESPACE)
                .labelled(Selector.parse(
                        "kubernetes.io/metadata.name notin (default,kube-system,kube-public,kube-node-lease)"));
        sources.add(namespaces);

        Set<String> jobs = new HashSet<>();
        for (Source source : sources) {
            List<KubeObject> objects = api.list(source.keeping(METADATA));
            objects.parallelStream().forEach(object -> force(api, object));
            objects.stream().filter(object -> object.kind().equals(Kind.JOB)).forEach(job -> jobs.add(job.uid()));
        }
        TestCluster.eventually().until(() -> {
            // A pass that was under way may have made one more pod.
            api.list(Source.of(Kind.POD).keeping(METADATA)).forEach(pod -> force(api, pod));
            return api.list(namespaces).isEmpty();
        });
        if (Files.exists(cluster.folder().resolve("nodes"))) {
            PathUtils.deleteDirectory(cluster.folder().resolve("nodes"));
        }
        return jobs;
    }

    static void deleteCrds(Api api) {
        for (KubeObject crd : api.list(ServedKinds.CRDS)) {
            ServedKinds.of(crd).ifPresent(kind -> api.list(Source.of(kind)).forEach(object -> force(api, object)));
            api.delete(crd, false);
        }
        TestCluster.eventually()
                .until(() -> api.list(Source.of(Kind.CRD).keeping(METADATA)).isEmpty());
        api.discovery().forget();
    }

    private static void force(Api api, KubeObject object) {
        try {
            if (!object.finalizers().isEmpty()) {
                api.patch(object.ref(), "", Json.object("metadata", Map.of("finalizers", Json.REMOVE)));
            }
            api.send(
                    "DELETE",
                    object.ref(),
                    "",
                    Json.object("gracePeriodSeconds", 0, "propagationPolicy", "Background"));
        } catch (ApiException e) {
            if (!e.isNotFound() && !e.isConflict()) {
                throw e;
            }
        }
    }
}
