package dev.settle.operation.plan;

import dev.settle.cluster.Durations;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.PackageManager;
import dev.settle.operation.model.Version;
import dev.settle.operation.model.Words;
import dev.settle.text.Prose;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a command does, a line for each thing. Programs are shown with the very arguments that the agent gives them. */
public final class Script {
    private Script() {}

    public static List<String> of(Command command) {
        return switch (command.type()) {
            case PREFLIGHT -> List.of(preflight(command.as(Action.Preflight.class)));
            case BACKUP -> List.of("back up /etc/kubernetes, the kubelet's settings and a stacked etcd");
            case RENEW -> renew(command.as(Action.Renew.class));
            case UPGRADE_APPLY -> apply(command.as(Action.Kubeadm.class));
            case UPGRADE_NODE ->
                List.of(Words.typed(command.as(Action.Kubeadm.class).node()));
            case DRAIN -> List.of("cordon and drain " + targets(command));
            case UNCORDON -> List.of("uncordon " + targets(command) + ", if settle cordoned it");
            case KUBEADM -> install(command.as(Action.Release.class), Action.Release.KUBEADM);
            case KUBELET -> kubelet(command.as(Action.Release.class));
            case KUBE_PROXY -> List.of("confirm that kube-proxy has been upgraded");
            case EXEC -> List.of(Words.typed(command.as(Action.Exec.class).command()));
            case PASS, FAIL -> List.of(command.type().key());
            case WAIT -> List.of(waiting(command.as(Action.Wait.class)));
        };
    }

    private static String preflight(Action.Preflight preflight) {
        List<String> versions = preflight.releases().stream()
                .flatMap(release -> release.version().stream())
                .map(Version::toString)
                .toList();
        return "check that the agent starts and the node has systemd, kubeadm and a kubelet"
                + (versions.isEmpty() ? "" : ", and can get " + String.join(", ", versions));
    }

    private static List<String> renew(Action.Renew renew) {
        Integer days = renew.expiringWithinDays();
        Stream<String> renewals = (renew.everything() ? List.of(Action.Renew.ALL) : renew.commands())
                .stream()
                        .map(name -> Words.typed(Action.Renew.argv(name))
                                + (days == null ? "" : " (only what expires within " + Prose.count(days, "day") + ")"));
        return Stream.concat(
                        renewals, Stream.of("restart the static pods that use them, and check the served certificate"))
                .toList();
    }

    private static List<String> apply(Action.Kubeadm kubeadm) {
        String version = kubeadm.version().map(Version::toString).orElse("VERSION-OF-KUBEADM");
        return List.of(Words.typed(kubeadm.plan("kubeadm", version)), Words.typed(kubeadm.apply(version)));
    }

    private static List<String> kubelet(Action.Release release) {
        List<String> lines = new ArrayList<>(install(release, Action.Release.KUBELET));
        Action.Release.RESTART_KUBELET.forEach(argv -> lines.add(Words.typed(argv)));
        lines.add("wait until the node is Ready at the new version, with its extended resources");
        return lines;
    }

    private static List<String> install(Action.Release release, List<String> programs) {
        Optional<Version> version = release.toInstall();
        PackageManager packages = release.packageManager();
        if (version.isEmpty()) {
            return List.of("check that " + programs.get(0)
                    + release.version().map(v -> " " + v).orElse("") + " is in place");
        } else if (packages != null) {
            return packages.install(version.get(), programs).stream()
                    .map(Words::typed)
                    .toList();
        }
        return programs.stream()
                .map(program ->
                        "install " + release.url(version.get(), "ARCH", program) + ", checked against its .sha256")
                .toList();
    }

    private static String targets(Command command) {
        return Words.some(command.as(Action.OnNodes.class).orElse("the node"));
    }

    private static String waiting(Action.Wait wait) {
        String time = Durations.format(Duration.ofSeconds(wait.seconds()));
        return wait.nodeReady() ? "wait until the node has stayed Ready for " + time : "wait " + time;
    }
}
