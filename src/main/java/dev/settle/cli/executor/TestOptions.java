package dev.settle.cli.executor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cli.Completes;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Selector;
import dev.settle.executor.Choice;
import dev.settle.executor.Shelf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which tests. */
final class TestOptions {
    @Option(
            names = {"-f", "--filename"},
            order = 0,
            paramLabel = "FILE",
            description = "Tests and Executors: a manifest, a folder of them, or - for stdin; repeatable.")
    List<String> files = new ArrayList<>();

    @Completes("Test")
    @Parameters(paramLabel = "TEST", description = "A Test in the files or in the cluster.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            order = 1,
            paramLabel = "SELECTOR",
            description = "The Tests with these labels.")
    private @Nullable Selector selector;

    @Option(names = "--all", order = 2, description = "Every Test of the namespace.")
    private boolean all;

    boolean isEmpty() {
        return files.isEmpty() && names.isEmpty() && selector == null && !all;
    }

    /** Refuses what is wrong before a cluster is asked anything. */
    void check() {
        if (isEmpty()) {
            throw new BadInputException("which tests? Name one, or give -f, -l or --all");
        } else if ((names.isEmpty() ? 0 : 1) + (selector == null ? 0 : 1) + (all ? 1 : 0) > 1) {
            throw new BadInputException("give only one of names, -l and --all");
        } else if (selector != null && selector.terms().isEmpty()) {
            throw new BadInputException("the selector is empty; --all means every Test");
        }
    }

    Choice choice(Shelf shelf, String namespace, JsonNode request) {
        return new Choice(
                shelf, namespace, names, all ? Optional.of(Selector.ALL) : Optional.ofNullable(selector), request);
    }
}
