package dev.settle.cli;

import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Output;
import dev.settle.cluster.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "delete",
        description = "Delete the objects of manifests, and wait until they are cleaned up.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} -f shim.yaml"})
final class DeleteCommand extends ClusterCommand {
    @Mixin
    private final FileOptions input = new FileOptions();

    @Mixin
    private final RunOptions options = new RunOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        ManifestSet manifests = session.read(input.files);
        List<KubeObject> others = stored(session, new OtherObjects(session, manifests.others()).all());
        // Namespaces go last.
        Collections.reverse(others);
        return new Run(session, options, output)
                .delete(stored(session, manifests.managed()), others)
                .print(terminal(), output);
    }

    private List<KubeObject> stored(Session session, List<KubeObject> named) {
        List<KubeObject> stored = new ArrayList<>();
        List<Optional<KubeObject>> found =
                Concurrently.map(named, object -> session.api().get(object.ref()));
        for (int i = 0; i < named.size(); i++) {
            KubeObject object = named.get(i);
            found.get(i).ifPresentOrElse(stored::add, () -> terminal().say(object + " is not there"));
        }
        return stored;
    }
}
