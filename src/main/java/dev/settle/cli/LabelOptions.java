package dev.settle.cli;

import dev.settle.cluster.Selector;
import picocli.CommandLine.Option;

/** {@code -l}, for a command that lists. */
public final class LabelOptions {
    @Option(
            names = {"-l", "--selector"},
            order = 2,
            paramLabel = "SELECTOR",
            description = "List only what has these labels.")
    private Selector selector = Selector.ALL;

    public Selector selector() {
        return selector;
    }
}
