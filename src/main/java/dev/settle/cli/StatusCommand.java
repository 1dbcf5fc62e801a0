package dev.settle.cli;

import dev.settle.cli.print.Output;
import dev.settle.cli.print.States;
import dev.settle.cli.print.Table;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Caches;
import dev.settle.cluster.Fields;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Slice;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.engine.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "List every managed object, its state and why.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} -A"})
final class StatusCommand extends ClusterCommand {
    private static final Fields FOR_A_TABLE =
            Fields.of("status.conditions", "status.observedGeneration", "status.settle");

    @Mixin
    private final NamespaceOptions namespaces = new NamespaceOptions();

    @Mixin
    private final LabelOptions labels = new LabelOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        List<KubeObject> objects = list(session);
        if (objects.isEmpty() && output.isTable()) {
            terminal()
                    .say("No managed objects found"
                            + (namespaces.all()
                                    ? "."
                                    : " in namespace " + session.namespace() + " or the cluster's scope."));
        } else {
            output.print(terminal(), objects, () -> table(objects, session.api().now()));
        }
        return Exit.SETTLED;
    }

    private List<KubeObject> list(Session session) {
        List<Definition> definitions =
                Features.reconcilers().stream().map(Reconciler::definition).toList();
        List<KubeObject> objects = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        try (Caches caches = new Caches(session.api(), false)) {
            // All lists are started before the first is waited for.
            definitions.forEach(definition -> caches.of(sourceOf(definition, session)));
            for (Definition definition : definitions) {
                try {
                    caches.of(sourceOf(definition, session)).read(Slice.ALL).stream()
                            .filter(object -> output.isWide()
                                    || !definition.is(Definition.Trait.PART)
                                    || object.owner().isEmpty())
                            .forEach(object -> objects.add(
                                    object.with("apiVersion", object.kind().apiVersion())
                                            .with("kind", object.kind().name())));
                } catch (ApiException e) {
                    if (e.isForbidden()) {
                        refusals.add(definition.kind().resource());
                    } else if (!e.isNotFound()) {
                        throw e;
                    }
                }
            }
        }
        String hidden = "you may not list " + String.join(", ", refusals);
        if (refusals.size() == definitions.size()) {
            throw new ApiException(403, hidden);
        } else if (!refusals.isEmpty()) {
            terminal().say("warning: " + hidden);
        }
        return objects;
    }

    private Source sourceOf(Definition definition, Session session) {
        return Source.of(definition.kind())
                .in(namespaces.scope(session))
                .labelled(labels.selector())
                .keeping(output.isTable() ? FOR_A_TABLE : Fields.ALL);
    }

    private Table table(List<KubeObject> objects, Instant now) {
        Table table = new Table(shown(List.of("NAMESPACE", "NAME", "STATE", "REASON", "AGE", "MESSAGE")));
        for (KubeObject object : objects) {
            Optional<Outcome> outcome = Status.current(object);
            table.row(shown(List.of(
                            object.namespace().isEmpty() ? "-" : object.namespace(),
                            object.toString(),
                            States.of(object),
                            outcome.map(Outcome::reason).orElse("-"),
                            Table.age(object.created(), now),
                            States.why(object)))
                    .toArray());
        }
        return table;
    }

    private List<String> shown(List<String> cells) {
        return namespaces.all() ? cells : cells.subList(1, cells.size());
    }
}
