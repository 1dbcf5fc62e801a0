package dev.settle.cli.controller;

import dev.settle.cli.Features;
import dev.settle.serve.Selection;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Which features a command is about. */
final class ControllerOptions {
    @Option(
            names = "--controllers",
            split = ",",
            paramLabel = "NAME",
            description = "Only these of shim, operation, kubebench, queue, executor and webhook.")
    private List<String> names = new ArrayList<>();

    /** @param namespace empty for the whole cluster */
    Selection in(String namespace) {
        return Selection.of(Features.all(), names, namespace);
    }
}
