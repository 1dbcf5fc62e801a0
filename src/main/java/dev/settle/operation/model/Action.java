package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The arguments of a command. They travel to the agent as they are, so they hold no durations or times. */
public sealed interface Action {
    record Plain() implements Action {}

    record Preflight(
            @Doc("Releases that the node must be able to get.")
            List<Release> releases,

            @Doc("Also fails if a pod on the node needs an opt-in to be evicted.")
            boolean drainable)
            implements Action {}

    record Release(
            @Doc("Such as v1.34.3. Without it, whatever is in place is used.") @Nullable
            String kubernetesVersion,

            @Doc("The binaries are already in place.") boolean local,

            @Doc("A mirror of the Kubernetes release site.") @Nullable
            String releaseURL,

            @Doc("Installs from the node's package repositories instead.") @Nullable
            PackageManager packageManager)
            implements Action {

        public static final List<String> KUBEADM = List.of("kubeadm");
        public static final List<String> KUBELET = List.of("kubelet", "kubectl");
        public static final List<List<String>> RESTART_KUBELET =
                List.of(List.of("systemctl", "daemon-reload"), List.of("systemctl", "restart", "kubelet"));

        public Optional<Version> version() {
            return optional(kubernetesVersion);
        }

        /** Empty if the binaries are in place. */
        public Optional<Version> toInstall() {
            return version().filter(version -> !local);
        }

        public String url(Version version, String architecture, String program) {
            String base = releaseURL == null ? "https://dl.k8s.io/release" : releaseURL.replaceFirst("/$", "");
            return base + "/" + version + "/bin/linux/" + architecture + "/" + program;
        }
    }

    record Kubeadm(
            @Doc("Such as v1.34.3; the version of the node's kubeadm by default.") @Nullable
            String kubernetesVersion,

            @Doc("Passes --dry-run to kubeadm.") boolean dryRun,

            @Doc("Accepted and not used: kubeadm moves kube-proxy after the last API server.")
            boolean skipKubePorxy,

            @Doc("kubeadm's checks whose failure is only a warning.")
            List<String> ignorePreflightErrors)
            implements Action {

        public Optional<Version> version() {
            return optional(kubernetesVersion);
        }

        public List<String> plan(String kubeadm, String version) {
            return argv(false, kubeadm, "upgrade", "plan", version);
        }

        public List<String> apply(String version) {
            return argv(dryRun, "kubeadm", "upgrade", "apply", version, "--yes");
        }

        public List<String> node() {
            return argv(dryRun, "kubeadm", "upgrade", "node");
        }

        private List<String> argv(boolean rehearse, String... words) {
            List<String> argv = new ArrayList<>(List.of(words));
            if (!ignorePreflightErrors.isEmpty()) {
                argv.add("--ignore-preflight-errors=" + String.join(",", ignorePreflightErrors));
            }
            if (rehearse) {
                argv.add("--dry-run");
            }
            return argv;
        }
    }

    record Renew(
            @Doc("Names that kubeadm certs renew takes; all by default.")
            List<String> commands,

            @Doc("Leaves alone each certificate that has more days than this to live.") @Nullable
            Integer expiringWithinDays)
            implements Action {

        public static final String ALL = "all";

        public boolean everything() {
            return commands.isEmpty() || commands.contains(ALL);
        }

        public static List<String> argv(String name) {
            return List.of("kubeadm", "certs", "renew", name);
        }
    }

    record OnNodes(@Doc("The task's own node by default.") List<String> nodes) implements Action {
        public List<String> orElse(String own) {
            return nodes.isEmpty() ? List.of(own) : nodes;
        }
    }

    record KubeProxy(
            @Doc("The API servers' version by default.") @Nullable
            String kubernetesVersion) implements Action {

        public Optional<Version> version() {
            return optional(kubernetesVersion);
        }
    }

    record Exec(
            @Doc("The program and its arguments. No shell reads them.")
            List<String> command,

            @Doc("When it is stopped; 1800 by default.") @Nullable
            Integer timeoutSeconds)
            implements Action {}

    record Wait(
            @Doc("How long.") int seconds,

            @Doc("Counts only time for which the node has stayed Ready.")
            boolean nodeReady)
            implements Action {}

    private static Optional<Version> optional(@Nullable String version) {
        return Optional.ofNullable(version).filter(text -> !text.isEmpty()).map(Version::parse);
    }
}
