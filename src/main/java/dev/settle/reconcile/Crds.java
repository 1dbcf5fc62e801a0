package dev.settle.reconcile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** settle's CRDs, and putting them into a cluster. Every refusal comes before the first change. */
public final class Crds {
    private static final String DIGEST = "settle.dev/crd-digest";
    private static final String INSTALL = "settle controller install --crds-only";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long LONGEST_PAUSE_MILLIS = 500;

    public enum Action {
        CREATED,
        UPDATED,
        ADOPTED,
        UNCHANGED
    }

    /** @param warnings what the person who adopted it has to know */
    public record Installed(String name, Action action, List<String> warnings) {}

    private Crds() {}

    public static KubeObject of(Definition definition) {
        ObjectNode spec = CrdSpec.of(definition);
        return KubeObject.of(ref(definition), "spec", spec)
                .managed()
                .withAnnotations(Map.of(DIGEST, Names.digest(spec)));
    }

    /** Goes by the annotation, because Helm overwrites the label of whatever it installs. */
    public static boolean isOurs(KubeObject crd) {
        return crd.annotation(DIGEST).isPresent();
    }

    /**
     * Creates the CRDs that are missing, unless this is a dry run, and waits until they are served.
     *
     * @return the definitions that were missing
     * @throws BadInputException if a CRD is not settle's, or is too old for this version
     */
    public static List<Definition> ensure(Api api, List<Definition> definitions, boolean dryRun) {
        List<Definition> missing = new ArrayList<>();
        List<Definition> awaited = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        for (Definition definition : definitions.stream().distinct().toList()) {
            Optional<KubeObject> crd;
            try {
                crd = api.get(ref(definition));
            } catch (ApiException e) {
                if (!e.isForbidden()) {
                    throw e;
                }
                // Rights in one namespace are enough to work, though not to see whose CRD it is.
                if (isServed(api, definition)) {
                    continue;
                }
                crd = Optional.empty();
            }
            crd.flatMap(found -> whyUnusable(found, definition)).ifPresent(refusals::add);
            if (crd.isEmpty()) {
                missing.add(definition);
            }
            if (crd.filter(found -> found.is("Established")).isEmpty()) {
                awaited.add(definition);
            }
        }
        Document.refuseAll(refusals);
        if (!dryRun) {
            missing.forEach(definition -> create(api, definition));
            awaited.forEach(definition -> awaitServed(api, definition));
        }
        return missing;
    }

    private static Optional<String> whyUnusable(KubeObject crd, Definition definition) {
        return whyUntouchable(crd, definition, false).or(() -> {
            List<String> gaps = CrdSpec.gaps(crd.at("/spec"), CrdSpec.of(definition));
            return gaps.stream()
                    .findFirst()
                    .map(first -> "the CRD " + crd.name() + " lacks what this version of settle needs (" + first
                            + (gaps.size() > 1 ? " and " + (gaps.size() - 1) + " more" : "") + "); update it with: "
                            + INSTALL);
        });
    }

    private static Optional<String> whyUntouchable(KubeObject crd, Definition definition, boolean adopt) {
        String why = null;
        if (crd.terminating()) {
            why = "is being deleted; try again when it is gone";
        } else if (crd.text("/spec/scope").equals("Namespaced")
                != definition.kind().namespaced()) {
            why = "has the scope " + crd.text("/spec/scope") + ", unlike settle's, and a scope cannot change;"
                    + " export its objects, delete the CRD, and apply them again";
        } else if (!isOurs(crd) && !adopt) {
            why = "was not installed by settle; stop the controller that uses it, then take it over, with every"
                    + " object, by running: settle controller install --adopt";
        }
        return Optional.ofNullable(why).map(reason -> "the CRD " + crd.name() + " " + reason);
    }

    /**
     * Creates or updates each CRD, keeping its objects and versions, and waits until they are served.
     *
     * @throws BadInputException if a CRD is not settle's, unless adopting
     */
    public static List<Installed> install(Api api, List<Definition> definitions, boolean adopt) {
        Map<Definition, Optional<KubeObject>> found = new LinkedHashMap<>();
        definitions.forEach(definition -> found.put(definition, api.get(ref(definition))));
        List<String> refusals = new ArrayList<>();
        found.forEach((definition, crd) ->
                crd.flatMap(it -> whyUntouchable(it, definition, adopt)).ifPresent(refusals::add));
        Document.refuseAll(refusals);
        List<Installed> installed = new ArrayList<>();
        found.forEach((definition, crd) ->
                installed.add(crd.isPresent() ? update(api, crd.get(), definition) : create(api, definition)));
        found.keySet().forEach(definition -> awaitServed(api, definition));
        return installed;
    }

    private static Installed create(Api api, Definition definition) {
        String name = definition.kind().resource();
        try {
            api.create(of(definition));
            return new Installed(name, Action.CREATED, List.of());
        } catch (ApiException e) {
            if (e.isForbidden()) {
                throw new ApiException(
                        e.code(),
                        "the CRD " + name + " is missing, and you may not create it; ask an administrator to run: "
                                + INSTALL);
            } else if (!e.isConflict()) {
                throw e;
            }
            // Another run was quicker.
            return new Installed(name, Action.UNCHANGED, List.of());
        }
    }

    private static Installed update(Api api, KubeObject crd, Definition definition) {
        KubeObject wanted = of(definition);
        if (crd.annotation(DIGEST).equals(wanted.annotation(DIGEST))
                && CrdSpec.gaps(crd.at("/spec"), wanted.at("/spec")).isEmpty()) {
            return new Installed(crd.name(), Action.UNCHANGED, List.of());
        }
        api.update(crd.with("spec", CrdSpec.replacing(crd.at("/spec"), wanted.at("/spec")))
                .managed()
                .withAnnotations(wanted.annotations()));
        return new Installed(
                crd.name(),
                isOurs(crd) ? Action.UPDATED : Action.ADOPTED,
                isOurs(crd) ? List.of() : warnings(crd, definition));
    }

    private static List<String> warnings(KubeObject adopted, Definition definition) {
        List<String> warnings = new ArrayList<>();
        adopted.annotation("meta.helm.sh/release-name")
                .ifPresent(release -> warnings.add("uninstalling the Helm release " + release + " may delete "
                        + adopted.name() + " and all its objects; scale its controller to zero instead"));
        List<String> others = Json.items(adopted.at("/status/storedVersions")).stream()
                .map(JsonNode::asText)
                .filter(version -> !version.equals(definition.kind().version()))
                .toList();
        if (!others.isEmpty() && adopted.text("/spec/conversion/strategy").equals("Webhook")) {
            warnings.add(adopted.name() + " may have objects stored as " + String.join(", ", others)
                    + ", which no webhook converts any more; apply them again as "
                    + definition.kind().version());
        }
        return warnings;
    }

    /** Asks again and again, because discovery cannot be watched and follows a CRD's status by a moment. */
    private static void awaitServed(Api api, Definition definition) {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (long pause = 10; !isServed(api, definition); pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
            if (Instant.now().isAfter(deadline)) {
                String why = api.get(ref(definition))
                        .flatMap(crd -> crd.condition("NamesAccepted"))
                        .filter(names -> !names.holds())
                        .map(names -> ": " + names.message())
                        .orElse("");
                throw new ApiException(
                        503,
                        "the API server does not serve " + definition.kind().resource() + why);
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ApiException(
                        0, "interrupted while waiting for " + definition.kind().resource());
            }
            api.discovery().forget();
        }
    }

    private static boolean isServed(Api api, Definition definition) {
        return api.discovery()
                .kind(definition.kind().apiVersion(), definition.kind().name())
                .isPresent();
    }

    private static Ref ref(Definition definition) {
        return Kind.CRD.ref("", definition.kind().resource());
    }
}
