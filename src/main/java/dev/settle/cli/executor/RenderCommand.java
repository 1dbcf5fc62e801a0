package dev.settle.cli.executor;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Features;
import dev.settle.cli.Session;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.ManifestOutput;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.Choice;
import dev.settle.executor.Shelf;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "render",
        description = "Print the Job that each test would run. With -f it needs no cluster.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} smoke -f executor.yaml -f tests.yaml"})
final class RenderCommand extends ClusterCommand {
    @Mixin
    private final TestOptions tests = new TestOptions();

    @Mixin
    private final RequestOptions request = new RequestOptions();

    @Mixin
    private final ManifestOutput output = new ManifestOutput();

    @Override
    protected Exit run(Session session) {
        tests.check();
        boolean offline = !tests.files.isEmpty();
        String namespace = offline ? session.explicitNamespace().orElse("default") : session.namespace();
        ManifestSet manifests = offline
                ? ManifestSet.read(
                        tests.files,
                        terminal().in(),
                        Features.reconcilers(),
                        namespace,
                        session.explicitNamespace().isPresent())
                : session.made(List.of());
        TestFiles files = new TestFiles(manifests, namespace);
        Shelf shelf = new Shelf(files.all(), offline ? Optional.empty() : Optional.of(session.api()));
        List<KubeObject> jobs = tests
                .choice(shelf, namespace, request.request())
                .prepare("sample", session.namedAgentImage(), files::placeOf)
                .stream()
                .map(Choice.Prepared::job)
                .toList();
        output.print(terminal(), jobs);
        return Exit.SETTLED;
    }
}
