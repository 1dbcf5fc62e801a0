package dev.settle.cli.manifest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Schema;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the user gave a command, checked as far as it can be without a cluster. */
public final class ManifestSet {
    private final ManagedKinds kinds;
    private final String namespace;
    private final boolean namespaceIsExplicit;
    private final List<KubeObject> managed = new ArrayList<>();
    private final List<Document> others = new ArrayList<>();
    private final List<Document> skipped = new ArrayList<>();
    private final Map<Ref, Document> sources = new HashMap<>();
    private final Set<Ref> finished = new HashSet<>();

    private ManifestSet(
            List<Document> documents, List<Reconciler> reconcilers, String namespace, boolean namespaceIsExplicit) {
        this.kinds = new ManagedKinds(reconcilers);
        this.namespace = namespace;
        this.namespaceIsExplicit = namespaceIsExplicit;
        Document.refuseAll(documents.stream()
                .flatMap(document -> add(document).stream().map(document::describe))
                .limit(Document.SHOWN + 1L)
                .toList());
    }

    /**
     * @param namespaceIsExplicit whether {@code -n} named it, so that an object in another one is a mistake
     * @throws BadInputException with a line for each problem
     */
    public static ManifestSet read(
            List<String> files,
            InputStream stdin,
            List<Reconciler> reconcilers,
            String defaultNamespace,
            boolean namespaceIsExplicit) {
        List<Document> documents = Manifests.read(files, stdin);
        if (documents.isEmpty()) {
            throw new BadInputException("no objects in "
                    + String.join(
                            ", ",
                            files.stream()
                                    .map(file -> file.equals("-") ? "stdin" : file)
                                    .toList()));
        }
        return new ManifestSet(documents, reconcilers, defaultNamespace, namespaceIsExplicit);
    }

    /** @throws BadInputException with a line for each problem */
    public static ManifestSet of(List<KubeObject> madeFromFlags, List<Reconciler> reconcilers) {
        List<Document> documents = madeFromFlags.stream()
                .map(object -> Document.of(object.json(), object.toString()))
                .toList();
        return new ManifestSet(documents, reconcilers, "default", false);
    }

    /** The objects of settle's kinds, in the order given, ready to be applied. */
    public List<KubeObject> managed() {
        return List.copyOf(managed);
    }

    /** The other objects. Each has an apiVersion, a kind and a name; only a cluster knows if it needs a namespace. */
    public List<Document> others() {
        return List.copyOf(others);
    }

    /** Exported children, which their owners make again. */
    public List<Document> skipped() {
        return List.copyOf(skipped);
    }

    /** Whether a managed object was exported after its work had ended. */
    public boolean wasFinished(KubeObject object) {
        return finished.contains(object.ref());
    }

    /** Where a managed object came from. */
    public Optional<Document> source(KubeObject object) {
        return Optional.ofNullable(sources.get(object.ref()));
    }

    private List<Problem> add(Document document) {
        List<Problem> problems = ObjectChecks.header(document);
        if (!problems.isEmpty()) {
            return problems;
        }
        Optional<Reconciler> reconciler = kinds.find(document);
        if (Exports.isChild(document, kinds)) {
            skipped.add(document);
            return List.of();
        }
        return reconciler.isPresent() ? addManaged(document, reconciler.get()) : addOther(document);
    }

    private List<Problem> addOther(Document document) {
        Optional<Problem> mistake = kinds.mistake(document);
        if (mistake.isPresent()) {
            return List.of(mistake.get());
        }
        List<Problem> problems = new ArrayList<>(ObjectChecks.metadata(document.json()));
        otherNamespace(document).ifPresent(problems::add);
        others.add(document.with(Exports.cleaned(document.json(), false)));
        return problems;
    }

    private List<Problem> addManaged(Document document, Reconciler reconciler) {
        Definition definition = reconciler.definition();
        Kind kind = definition.kind();
        List<Problem> problems = new ArrayList<>(ObjectChecks.shape(document.json(), definition));
        boolean allInSpec = problems.stream().allMatch(problem -> problem.path().startsWith("spec."));
        if (!problems.isEmpty() && !(allInSpec && Schema.binds(document.json().path("spec"), definition.spec()))) {
            return problems;
        }
        ObjectNode json = Exports.cleaned(Json.withoutNulls(document.json()), true);
        ObjectNode metadata = json.withObjectProperty("metadata");
        if (!kind.namespaced()) {
            metadata.remove("namespace");
        } else if (metadata.path("namespace").asText().isEmpty()) {
            metadata.put("namespace", namespace);
        } else {
            otherNamespace(document).ifPresent(problems::add);
        }
        KubeObject object = new KubeObject(kind, json);
        problems.addAll(ObjectChecks.content(object, reconciler));
        Document earlier = sources.putIfAbsent(object.ref(), document);
        if (earlier != null) {
            problems.add(new Problem("metadata.name", object + " is also defined at " + earlier.location()));
        }
        if (definition.is(Definition.Trait.RUNS_ONCE)
                && Exports.isFinished(new KubeObject(kind, (ObjectNode) document.json()))) {
            finished.add(object.ref());
        }
        managed.add(object);
        return problems;
    }

    private Optional<Problem> otherNamespace(Document document) {
        String own = document.json().at("/metadata/namespace").asText("");
        return namespaceIsExplicit && !own.isEmpty() && !own.equals(namespace)
                ? Optional.of(new Problem(
                        "metadata.namespace", "is " + own + ", but -n says " + namespace + "; drop one of them"))
                : Optional.empty();
    }
}
