package dev.settle.cli.executor;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.LabelOptions;
import dev.settle.cli.NamespaceOptions;
import dev.settle.cli.Session;
import dev.settle.cli.print.Output;
import dev.settle.cli.print.Table;
import dev.settle.cluster.Fields;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Source;
import dev.settle.executor.model.Kinds;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = "List Executors, Tests and runs.",
        footer = {"%nExamples:", "  ${COMMAND-FULL-NAME}", "  ${COMMAND-FULL-NAME} runs -o wide"})
final class ListCommand extends ClusterCommand {
    @Parameters(arity = "0..1", paramLabel = "WHAT", description = "executors, tests or runs (default: all three).")
    private @Nullable What what;

    @Mixin
    private final NamespaceOptions namespaces = new NamespaceOptions();

    @Mixin
    private final LabelOptions labels = new LabelOptions();

    @Mixin
    private final Output output = new Output();

    private enum What {
        EXECUTORS,
        TESTS,
        RUNS
    }

    @Override
    protected Exit run(Session session) {

        String namespace = namespaces.scope(session);
        Map<What, List<KubeObject>> found = new EnumMap<>(What.class);
        for (What each : what == null ? List.of(What.values()) : List.of(what)) {
            Fields fields = each == What.RUNS && output.isTable() ? Tables.RUN_FIELDS : Fields.ALL;
            List<KubeObject> objects = session.api()
                    .listIfServed(Source.of(kindOf(each))
                            .in(namespace)
                            .labelled(labels.selector())
                            .keeping(fields));
            found.put(
                    each,
                    each == What.RUNS
                            ? objects.stream()
                                    .sorted(Comparator.comparing(run -> run.text("/metadata/creationTimestamp")))
                                    .toList()
                            : objects);
        }
        found.values().removeIf(List::isEmpty);
        if (!output.isTable()) {
            output.print(
                    terminal(), found.values().stream().flatMap(List::stream).toList(), Table::new);
        } else if (found.isEmpty()) {
            terminal().say("Nothing found" + namespaces.where(session));
        } else {
            print(
                    found,
                    new Tables(output.isWide(), namespaces.all(), session.api().now()));
        }
        return Exit.SETTLED;
    }

    private void print(Map<What, List<KubeObject>> found, Tables tables) {
        What first = found.keySet().iterator().next();
        found.forEach((each, objects) -> {
            if (each != first) {
                terminal().print("");
            }
            output.print(terminal(), objects, () -> switch (each) {
                case EXECUTORS -> tables.executors(objects);
                case TESTS -> tables.tests(objects);
                case RUNS -> tables.runs(objects);
            });
        });
    }

    private static Kind kindOf(What what) {
        return switch (what) {
            case EXECUTORS -> Kinds.EXECUTOR;
            case TESTS -> Kinds.TEST;
            case RUNS -> Kinds.RUN;
        };
    }
}
