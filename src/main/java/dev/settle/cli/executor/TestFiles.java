package dev.settle.cli.executor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.Kinds;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code -f} holds: definitions, which runs copy, and objects that have to be in the cluster. */
record TestFiles(ManifestSet manifests, String namespace) {
    private static final List<Kind> COPIED = List.of(Kinds.EXECUTOR, Kinds.TEST, Kinds.RUN, Kinds.SOURCE);
    private static final List<Kind> LOOKED_UP = List.of(Kinds.TEMPLATE, Kinds.SOURCE, Kind.CONFIG_MAP, Kind.SECRET);

    List<KubeObject> all() {
        return Stream.concat(
                        manifests.managed().stream(),
                        manifests.others().stream().map(this::asObject))
                .toList();
    }

    /** Secrets, ConfigMaps, Webhooks and the like. */
    List<KubeObject> toApply() {
        for (KubeObject object : manifests.managed()) {
            if (!object.kind().group().endsWith(".testkube.io")) {
                throw new BadInputException(placeOf(object).orElse("-f") + ": " + object
                        + " is not part of a test; use settle apply for it");
            }
        }
        return all().stream().filter(object -> !isCopied(object)).toList();
    }

    /** A Template of the type webhook is read when an event is sent, so no run has a copy of it. */
    private static boolean isCopied(KubeObject object) {
        return object.kind().equals(Kinds.TEMPLATE)
                ? !object.text("/spec/type").equals("webhook")
                : COPIED.contains(object.kind());
    }

    Optional<String> placeOf(KubeObject object) {
        return manifests.source(object).map(Document::location);
    }

    /** Only the cluster knows the plural and the scope of any other kind, and finds them when it is applied. */
    private KubeObject asObject(Document document) {
        Optional<Kind> known = LOOKED_UP.stream()
                .filter(kind -> kind.apiVersion().equals(document.apiVersion())
                        && kind.name().equals(document.kind()))
                .findFirst();
        KubeObject object = new KubeObject(
                known.orElse(new Kind("", "", document.kind(), "", false)), (ObjectNode) document.json());
        return known.isPresent() && object.namespace().isEmpty() ? object.withMetadata("namespace", namespace) : object;
    }
}
