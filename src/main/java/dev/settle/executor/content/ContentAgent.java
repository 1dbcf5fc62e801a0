package dev.settle.executor.content;

import dev.settle.executor.model.Content;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.Text;
import dev.settle.host.Agent;
import dev.settle.host.Downloads;
import dev.settle.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** Fills /data before a test starts. It runs as the pod's first init container, with no privileges. */
public final class ContentAgent implements Agent<ContentAgent.Order> {
    public static final String NAME = "test-content";
    /** Under /data. */
    public static final String FILE = "test-content";

    public static final String CERTIFICATES = "/etc/certs";
    public static final String USERNAME = "RUNNER_GITUSERNAME";
    public static final String TOKEN = "RUNNER_GITTOKEN";

    private static final long FILE_LIMIT = 1L << 30;

    /** What to fetch. A string that does not apply is empty. */
    public record Order(
            String url,
            boolean git,
            String branch,
            String commit,
            String path,
            String workingDir,
            boolean bearer,
            boolean certificates) {

        public static Order of(Content content) {
            return content.git()
                    .map(repository -> new Order(
                            Text.first(repository.uri()),
                            true,
                            Text.first(repository.branch()),
                            Text.first(repository.commit()),
                            Text.first(repository.path()),
                            Text.first(repository.workingDir()),
                            repository.authType() == Content.Auth.HEADER,
                            Text.isSet(repository.certificateSecret())))
                    .orElseGet(() -> new Order(Text.first(content.uri()), false, "", "", "", "", false, false));
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<Order> requestType() {
        return Order.class;
    }

    @Override
    public String run(Order order, Host host) throws IOException {
        Path target = host.path(order.git() ? Recipe.REPOSITORY : Recipe.DATA + "/" + FILE);
        String report;
        if (order.git()) {
            report =
                    "checked out " + new Checkout(order, host).into(target) + " of " + Downloads.printable(order.url());
        } else {
            Downloads.fetch(host, order.url(), null, FILE_LIMIT, target);
            report = "downloaded " + Files.size(target) + " bytes from " + Downloads.printable(order.url());
        }
        openToAll(target);
        return report;
    }

    /** The test's image may run as any user, and tools write beside their sources. */
    private static void openToAll(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.filter(path -> !Files.isSymbolicLink(path)).toList()) {
                boolean runs = Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) || Files.isExecutable(path);
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(runs ? "rwxrwxrwx" : "rw-rw-rw-"));
            }
        }
    }
}
