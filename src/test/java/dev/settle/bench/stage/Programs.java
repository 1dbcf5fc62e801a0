package dev.settle.bench.stage;

import dev.settle.sandbox.Sandbox;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The installed programs: each is a path, or a name on the PATH. */
public record Programs(String settle, String kubectl) {
    public Programs {
        settle = anchored(settle);
        kubectl = anchored(kubectl);
    }

    private static String anchored(String program) {
        return program.contains(File.separator)
                ? Path.of(program).toAbsolutePath().toString()
                : program;
    }

    /** It runs in a cluster's folder, and has that for its home, so it touches none of the user's state. */
    public ProcessBuilder in(Path folder, String program, String... args) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(program), Stream.of(args)).toList())
                .directory(folder.toFile());
        Map<String, String> environment = builder.environment();
        // `sandbox up` finds etcd and kube-apiserver there.
        environment.putIfAbsent(
                "XDG_CACHE_HOME",
                Path.of(System.getProperty("user.home"), ".cache").toString());
        environment.remove("SETTLE_STORE");
        environment.putAll(Map.of(
                "KUBECONFIG", folder.resolve("kubeconfig").toString(),
                "HOME", folder.toString(),
                "XDG_DATA_HOME", folder.resolve("data").toString(),
                "XDG_STATE_HOME", folder.resolve("state").toString(),
                "SETTLE_AGENT_IMAGE", Sandbox.AGENT_IMAGE));
        Path beside = Path.of(settle).getParent();
        if (beside != null) {
            environment.merge("PATH", beside.toString(), (path, first) -> first + File.pathSeparator + path);
        }
        return builder;
    }
}
