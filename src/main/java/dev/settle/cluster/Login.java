package dev.settle.cluster;

import dev.settle.cluster.login.Clients;
import dev.settle.cluster.login.KubeConfig;
import dev.settle.cluster.login.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the cluster and the credentials as kubectl does. */
public final class Login {
    /** kubectl's flags of the same names, and the process's environment. */
    public record Options(
            @Nullable Path kubeconfig,
            @Nullable String context,
            @Nullable String namespace,
            @Nullable String as,
            List<String> asGroups,
            Map<String, String> environment) {

        /** The current context of one file. */
        public static Options of(Path kubeconfig) {
            return new Options(kubeconfig, null, null, null, List.of(), Map.of());
        }
    }

    private Login() {}

    /**
     * Sends nothing and runs no plugin: that happens with the first request.
     *
     * @throws BadInputException if there is no kubeconfig, or it cannot be used
     */
    public static Connection connect(Options options) {
        Target target = KubeConfig.load(options).target();
        return new Connection(target.context(), target.server(), target.namespace(), Clients.of(target, options));
    }

    /** The names of the contexts in the kubeconfig. */
    public static List<String> contexts(Options options) {
        return KubeConfig.load(options).contexts();
    }
}
