package dev.settle.cli.print;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** {@code -o}, for a command whose result is manifests. */
public final class ManifestOutput {
    @Option(
            names = {"-o", "--output"},
            order = 800,
            paramLabel = "FORMAT",
            description = "yaml (default), or json for a List.")
    private Format format = Format.YAML;

    private enum Format {
        YAML,
        JSON
    }

    public void print(Terminal terminal, List<KubeObject> objects) {
        String text = format == Format.JSON
                ? Json.pretty(Json.object("apiVersion", "v1", "kind", "List", "items", objects))
                : objects.stream().map(Json::yaml).collect(Collectors.joining("---\n"));
        terminal.out().print(text);
        terminal.out().flush();
    }
}
