package dev.settle.cli.operation;

import dev.settle.cli.Completes;
import dev.settle.cli.Session;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.Operations;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Life;
import dev.settle.operation.model.Lineage;
import dev.settle.operation.model.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** The operation that a command is about. */
final class Subject {
    @Completes("Operation")
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description =
                    "An operation; or runtimetaskgroup/NAME or runtimetask/NAME for one that has no owner. It may be left out if only one operation is unfinished.")
    private @Nullable String name;

    Optional<KubeObject> named(Session session) {
        if (name == null) {
            return Optional.empty();
        }
        String[] parts = name.contains("/") ? name.split("/", 2) : new String[] {Kinds.OPERATION.singular(), name};
        Kind kind = Stream.of(Kinds.OPERATION, Kinds.GROUP, Kinds.TASK)
                .filter(known ->
                        parts[0].equals(known.singular()) || parts[0].equals(known.singular() + "." + known.group()))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "\"" + parts[0] + "\" is not operation, runtimetaskgroup or runtimetask"));
        KubeObject object = session.require(kind, parts[1]);
        if (!Lineage.isRoot(object)) {
            throw new BadInputException(
                    object + " is part of " + object.owner().orElseThrow().name() + "; name its operation");
        }
        return Optional.of(object);
    }

    KubeObject unfinished(Session session) {
        KubeObject root = named(session).orElseGet(() -> only(session));
        if (Operations.hasEnded(root)) {
            throw new BadInputException(
                    root + (Life.of(root).completed() ? " has succeeded" : " was aborted") + ", and cannot go on");
        }
        return root;
    }

    private static KubeObject only(Session session) {
        List<KubeObject> open = Operations.all(session.api()).stream()
                .filter(operation -> !Operations.hasEnded(operation))
                .toList();
        if (open.size() != 1) {
            throw new BadInputException(
                    open.isEmpty()
                            ? "no operation is unfinished"
                            : "name one of the unfinished operations: "
                                    + Words.some(
                                            open.stream().map(KubeObject::name).toList()));
        }
        return open.get(0);
    }
}
