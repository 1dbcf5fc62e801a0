package dev.settle.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.host.FolderHost;
import dev.settle.job.NodeLock;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Version;
import dev.settle.operation.node.Cordons;
import dev.settle.operation.node.Nodes;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A sandbox, and the {@code operation} commands pointed at it. */
abstract class Sandboxed {
    static final Ref OP = Kinds.OPERATION.ref("", "op");
    static final String WORKER_1 = "nodeSelector: {matchLabels: {kubernetes.io/hostname: worker-1}}";

    final TestCluster cluster = TestCluster.fresh();
    final Cli cli = Cli.in(cluster.environment());

    static String manifest(String spec) {
        return Json.text(Fixtures.object(Kinds.OPERATION, OP.name(), spec));
    }

    Cli.Ran apply(String spec, Object... more) {
        return start(spec, more).await();
    }

    Cli.Running start(String spec, Object... more) {
        return cli.reading(manifest(spec))
                .start(Stream.concat(Stream.of("operation", "apply", "-f", "-"), Stream.of(more))
                        .toArray());
    }

    Cli.Ran operation(String words) {
        return cli.run((Object[]) ("operation " + words).split(" ", -1));
    }

    /** The programs that were started under systemd on a node. */
    List<String> ranOn(String node) {
        try {
            return new FolderHost(cluster.nodeFolder(node), Map.of())
                    .commands().stream()
                            .filter(line -> line.startsWith("systemd-run"))
                            .map(line -> line.replaceFirst(".*/run\\.sh \\S+ \\d+ ", ""))
                            .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    KubeObject node(String name) {
        return cluster.get(Kind.NODE.ref("", name));
    }

    /** The release after the one that the sandbox runs. */
    Version nextMinor() {
        Version now = Nodes.version(node("worker-1")).orElseThrow();
        return new Version(now.major(), now.minor() + 1, 0);
    }

    void assertNodesAreFree() {
        assertThat(cluster.api().list(Source.of(Kind.NODE))).allSatisfy(node -> {
            assertThat(Nodes.isCordoned(node)).isFalse();
            assertThat(node.annotations()).doesNotContainKeys(NodeLock.KEY, Cordons.KEY);
        });
    }
}
