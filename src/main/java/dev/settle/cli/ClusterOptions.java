package dev.settle.cli;

import dev.settle.reconcile.engine.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster, and as whom. */
final class ClusterOptions {
    static final Set<String> WITH_A_VALUE = Set.of(
            "-n",
            "--namespace",
            "--context",
            "--kubeconfig",
            "--as",
            "--as-group",
            "--system-namespace",
            "--agent-image");

    @Option(
            names = {"-n", "--namespace"},
            order = 900,
            paramLabel = "NAME",
            description = "The namespace (default: the context's).")
    @Completes("Namespace")
    @Nullable
    String namespace;

    @Option(names = "--context", order = 901, paramLabel = "NAME", description = "The kubeconfig context.")
    @Nullable
    String context;

    @Option(names = "--kubeconfig", order = 902, paramLabel = "FILE", description = "The kubeconfig file.")
    @Nullable
    Path kubeconfig;

    @Option(names = "--as", order = 903, paramLabel = "USER", description = "Impersonate this user.")
    @Nullable
    String as;

    @Option(
            names = "--as-group",
            order = 904,
            paramLabel = "GROUP",
            description = "Impersonate this group; repeatable.")
    List<String> asGroups = new ArrayList<>();

    @Option(names = "--sandbox", order = 905, description = "Use the local sandbox, or a temporary one if none is up.")
    boolean sandbox;

    @Option(
            names = "--system-namespace",
            order = 906,
            paramLabel = "NAME",
            description = "settle's own namespace (default: settle-system).")
    @Completes("Namespace")
    String systemNamespace = Settings.SYSTEM_NAMESPACE;

    @Option(
            names = "--agent-image",
            order = 907,
            paramLabel = "IMAGE",
            description =
                    "settle's image, for work in pods (default: SETTLE_AGENT_IMAGE, or the installed controller's).")
    @Nullable
    String agentImage;
}
