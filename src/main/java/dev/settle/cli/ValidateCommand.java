package dev.settle.cli;

import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Output;
import dev.settle.cli.print.Table;
import dev.settle.cluster.Document;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Check manifests as apply would, with no cluster.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} -f manifests/"})
final class ValidateCommand extends ClusterCommand {
    @Mixin
    private final FileOptions input = new FileOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        ManifestSet manifests = ManifestSet.read(
                input.files,
                terminal().in(),
                Features.reconcilers(),
                session.explicitNamespace().orElse("default"),
                session.explicitNamespace().isPresent());
        output.print(terminal(), manifests.managed(), () -> table(manifests));
        if (manifests.managed().isEmpty()) {
            terminal().say("warning: none of these objects is of settle's kinds");
        }
        return Exit.SETTLED;
    }

    private static Table table(ManifestSet manifests) {
        Table table = new Table("NAME", "SOURCE", "RESULT");
        manifests
                .managed()
                .forEach(object -> table.row(
                        object,
                        manifests.source(object).orElseThrow().location(),
                        manifests.wasFinished(object)
                                ? "valid; it has finished, and runs again only with --rerun"
                                : "valid"));
        manifests
                .others()
                .forEach(other ->
                        table.row(title(other), other.location(), "not settle's kind; only its metadata was checked"));
        manifests.skipped().forEach(child -> table.row(title(child), child.location(), "skipped; its owner makes it"));
        return table;
    }

    private static String title(Document document) {
        return document.kind().toLowerCase(Locale.ROOT) + "/"
                + document.json().at("/metadata/name").asText();
    }
}
