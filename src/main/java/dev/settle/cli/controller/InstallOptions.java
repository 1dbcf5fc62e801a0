package dev.settle.cli.controller;

import dev.settle.cli.Session;
import dev.settle.cli.queue.CollectOptions;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Names;
import dev.settle.cluster.Spelling;
import dev.settle.reconcile.engine.ReleasedImage;
import dev.settle.reconcile.engine.Settings;
import dev.settle.serve.install.Installation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code install} applies and {@code manifests} prints. */
final class InstallOptions {
    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "settle's image, for the controller and for work on nodes.")
    private @Nullable String image;

    @Option(
            names = "--crds-only",
            description = "No controller: only the CRDs and the namespace, and the record of --image if given.")
    private boolean crdsOnly;

    @Mixin
    final ControllerOptions controllers = new ControllerOptions();

    @Mixin
    private final CollectOptions collect = new CollectOptions();

    @Option(
            names = "--watch-namespace",
            paramLabel = "NAME",
            description = "Keep the controller and its rights to this namespace.")
    private String watched = "";

    @Option(
            names = "--image-pull-secret",
            paramLabel = "NAME",
            description = "A pull secret in the system namespace; repeatable.")
    private List<String> pullSecrets = new ArrayList<>();

    /** @param imageOptional whether having no image means the CRDs only */
    Installation installation(Session session, boolean imageOptional) {
        if (session.explicitNamespace().isPresent()) {
            throw new BadInputException(
                    "-n could mean two things here: --system-namespace is where the controller runs,"
                            + " and --watch-namespace is where it works");
        }
        boolean withoutController = crdsOnly || (imageOptional && image == null);
        Optional<String> given =
                Optional.ofNullable(image).or(() -> ReleasedImage.REFERENCE.filter(any -> !withoutController));
        if (given.isEmpty() && !withoutController) {
            throw new BadInputException(
                    "the controller needs settle's own image: build and push it with `mvn -Pimage package"
                            + " -Dimage=IMAGE`, then pass --image IMAGE. For one-shot runs, --crds-only is enough");
        }
        if (image != null && !image.matches("[A-Za-z0-9\\[][A-Za-z0-9._:/@\\[\\]-]{0,511}")) {
            throw new BadInputException("--image: " + Spelling.quote(image) + " is not the name of an image");
        }
        pullSecrets.stream()
                .filter(name -> !Names.isDnsSubdomain(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new BadInputException(
                            "--image-pull-secret: " + Spelling.quote(name) + " is not the name of a Secret");
                });
        Settings settings = Settings.of(session.systemNamespace(), given);
        return new Installation(
                collect.applyTo(controllers.in(watched)),
                settings,
                given,
                pullSecrets,
                withoutController,
                collect.arguments());
    }
}
