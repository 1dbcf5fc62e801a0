package dev.settle.cli;

import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Api;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Definition.Trait;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.SystemNamespace;
import dev.settle.reconcile.View;
import dev.settle.reconcile.engine.Settings;
import dev.settle.reconcile.engine.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** A set of manifests on its way into the cluster. Building it reads and checks; only {@link #store} writes. */
final class Submission {
    /** From this many objects of a kind in a namespace on, one list takes the place of a request for each. */
    private static final int WORTH_A_LIST = 20;

    private final Api api;
    private final Terminal terminal;
    private final Settings settings;
    private final ManifestSet manifests;
    private final List<Definition> missingCrds;
    private final boolean missingNamespace;
    private final OtherObjects others;
    private final List<Target> targets;
    private final List<Plan.Entry> otherEntries;
    private final Caches caches;
    private final View view;

    /** @param caches the run will go on with them, so what a plan has listed is not listed again */
    Submission(Session session, ManifestSet manifests, boolean rerun, Caches caches) {
        this.api = session.api();
        this.terminal = session.terminal();
        this.settings = session.settings();
        this.manifests = manifests;
        this.caches = caches;
        this.missingCrds = Crds.ensure(api, definitionsFor(manifests.managed()), true);
        this.missingNamespace =
                manifests.managed().stream().anyMatch(object -> !object.kind().namespaced())
                        && SystemNamespace.isMissing(api, settings.systemNamespace());
        this.view = Snapshot.of(
                api,
                caches,
                settings,
                missingCrds.stream().map(Definition::kind).toList());
        this.others = new OtherObjects(session, manifests.others());
        this.targets = targets(rerun);
        this.otherEntries = others.rehearse();
        rehearse();
    }

    private List<Target> targets(boolean rerun) {
        Map<Source, Long> counts = manifests.managed().stream()
                .collect(Collectors.groupingBy(Submission::sourceOf, Collectors.counting()));
        counts.entrySet().removeIf(count -> count.getValue() < WORTH_A_LIST || !view.canSee(count.getKey()));
        Map<Ref, KubeObject> listed = counts.keySet().stream()
                .flatMap(source -> view.list(source).stream())
                .collect(Collectors.toMap(KubeObject::ref, object -> object));
        return Concurrently.map(
                manifests.managed(),
                object -> targetOf(
                        object,
                        isUnborn(object) || counts.containsKey(sourceOf(object))
                                ? Optional.ofNullable(listed.get(object.ref()))
                                : api.get(object.ref()),
                        rerun));
    }

    /** The same source that the engine will watch. */
    private static Source sourceOf(KubeObject object) {
        return Source.of(object.kind()).in(object.namespace());
    }

    private Target targetOf(KubeObject object, Optional<KubeObject> stored, boolean rerun) {
        if (stored.isEmpty() && manifests.wasFinished(object) && !rerun) {
            throw new BadInputException(locationOf(object) + ": " + object
                    + " was exported after it had finished; pass --rerun to run it again");
        }
        return Target.of(object, stored, settings.agentImage(), rerun);
    }

    /** Every kind of the objects' features, but for the same kind in another group. */
    static List<Definition> definitionsFor(List<KubeObject> objects) {
        return objects.stream()
                .map(KubeObject::kind)
                .distinct()
                .flatMap(kind -> Features.featureOf(kind).reconcilers().stream()
                        .map(Reconciler::definition)
                        .filter(other -> other.kind().equals(kind)
                                || !other.kind().name().equals(kind.name())))
                .distinct()
                .toList();
    }

    /** One write is all or nothing by itself; several are first tried without effect, so none is half done. */
    private void rehearse() {
        List<Target> changed = targets.stream()
                .filter(target -> target.action() != Target.Action.UNCHANGED)
                .toList();
        if (changed.size() + otherEntries.size() > 1
                || changed.stream()
                        .anyMatch(target -> target.action() == Target.Action.REPLACE || target.replacesSpec())) {
            List<KubeObject> served = changed.stream()
                    .map(Target::wanted)
                    .filter(object -> !isUnborn(object))
                    .toList();
            Concurrently.map(served, object -> others.rehearse(object, locationOf(object)));
        }
    }

    List<Target> targets() {
        return targets;
    }

    boolean disrupts() {
        return targets.stream()
                .anyMatch(target -> target.reconciler().definition().is(Trait.DISRUPTS));
    }

    void requireAgentImage() {
        targets.forEach(target -> AgentImage.require(target.reconciler(), target.foreseen(view.now()), view));
    }

    Plan plan() {
        List<Plan.Entry> entries = new ArrayList<>();
        missingCrds.forEach(definition ->
                entries.add(Plan.Entry.of(Kind.CRD.ref("", definition.kind().resource()), "create", true, List.of())));
        if (missingNamespace) {
            entries.add(Plan.Entry.of(Kind.NAMESPACE.ref("", settings.systemNamespace()), "create", true, List.of()));
        }
        entries.addAll(otherEntries);
        targets.forEach(target -> entries.add(entryOf(target)));
        return Plan.of(api.connection().context(), entries);
    }

    private Plan.Entry entryOf(Target target) {
        KubeObject foreseen = target.foreseen(view.now());
        // Only settle's own annotations would change: that is no drift.
        boolean same = target.action() == Target.Action.UNCHANGED || target.isBookkeeping();
        boolean changes =
                !same || target.retries() || hasWork(target.reconciler().reconcile(foreseen, view));
        String action = same ? "unchanged" : target.action().name().toLowerCase(Locale.ROOT);
        List<String> work = new ArrayList<>();
        if (target.action() == Target.Action.REPLACE) {
            work.add("first delete the stored one");
            Run.cleanUpOf(target.stored().orElseThrow(), view).forEach(line -> work.add("  " + line));
            work.add("then run this one from the start");
        }
        work.addAll(target.reconciler().preview(foreseen, view));
        return Plan.Entry.of(foreseen.ref(), action, changes, work);
    }

    private static boolean hasWork(Step step) {
        return !step.changes().isEmpty() || !(step.outcome() instanceof Outcome.Settled);
    }

    /** Writes everything, once those to be replaced are gone, and returns settle's objects as stored. */
    List<KubeObject> store() {
        if (!missingCrds.isEmpty()) {
            Crds.ensure(api, missingCrds, false);
        }
        if (missingNamespace) {
            SystemNamespace.create(api, settings.systemNamespace());
        }
        if (otherEntries.stream().anyMatch(Plan.Entry::changes)) {
            others.apply().forEach(caches::wrote);
        }
        otherEntries.forEach(
                entry -> terminal.say(entry.title() + " " + entry.action() + (entry.changes() ? "d" : "")));
        Map<Ref, KubeObject> stored = new HashMap<>();
        for (List<Target> round : rounds()) {
            Concurrently.map(round, this::store).forEach(object -> stored.put(object.ref(), object));
        }
        return targets.stream()
                .map(target -> Objects.requireNonNull(stored.get(target.wanted().ref())))
                .toList();
    }

    /** What a run refers to must be there when a controller first sees it. Runs that disrupt queue as they came. */
    private List<List<Target>> rounds() {
        List<Target> definitions = new ArrayList<>();
        List<Target> runs = new ArrayList<>();
        List<List<Target>> rounds = new ArrayList<>(List.of(definitions, runs));
        for (Target target : targets) {
            Definition definition = target.reconciler().definition();
            if (!definition.is(Trait.RUNS_ONCE)) {
                definitions.add(target);
            } else if (!definition.is(Trait.DISRUPTS)) {
                runs.add(target);
            } else {
                rounds.add(List.of(target));
            }
        }
        return rounds;
    }

    private KubeObject store(Target target) {
        Optional<KubeObject> asked = target.stored().map(old -> Run.annotate(api, old, target.retryRequest()));
        if (target.replacesSpec()) {
            Retries.of(() -> api.patch(
                    target.wanted().ref(),
                    "",
                    Json.array(List.of(
                            Json.object(
                                    "op", "test",
                                    "path", "/metadata/uid",
                                    "value", asked.orElseThrow().uid()),
                            Json.object(
                                    "op", "add",
                                    "path", "/spec",
                                    "value", target.wanted().at("/spec"))))));
        }
        KubeObject stored = target.action() == Target.Action.UNCHANGED
                ? asked.orElseThrow()
                : OtherObjects.apply(api, target.wanted(), locationOf(target.wanted()), false);
        caches.wrote(stored);
        return stored;
    }

    private boolean isUnborn(KubeObject object) {
        return missingCrds.stream().anyMatch(definition -> definition.kind().equals(object.kind()));
    }

    private String locationOf(KubeObject object) {
        return manifests.source(object).map(Document::location).orElse(object.toString());
    }
}
