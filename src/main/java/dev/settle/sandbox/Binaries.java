package dev.settle.sandbox;

import dev.settle.cluster.BadInputException;
import dev.settle.host.Causes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Where etcd and kube-apiserver are. If this machine has none, they are fetched into the cache. */
record Binaries(Path etcd, Path apiServer) {
    /** kubectl comes along, so that the sandbox can be explored on a machine that has none. */
    static final List<String> FETCHED = List.of("etcd", "kube-apiserver", "kubectl");

    private static final String KUBERNETES = "1.34";

    static Binaries find(Map<String, String> environment, Consumer<String> progress) throws IOException {
        String assets = environment.getOrDefault("KUBEBUILDER_ASSETS", "");
        if (!assets.isEmpty()) {
            return in(Path.of(assets))
                    .orElseThrow(() -> new BadInputException("KUBEBUILDER_ASSETS names " + assets
                            + ", which does not hold both etcd and kube-apiserver; correct it or unset it"));
        }
        Path cache = Folders.cache(environment).resolve("kubernetes");
        Optional<Binaries> present = Processes.find("etcd", environment)
                .flatMap(
                        etcd -> Processes.find("kube-apiserver", environment).map(server -> new Binaries(etcd, server)))
                .or(() -> in(cache));
        if (present.isPresent()) {
            return present.get();
        }
        Files.createDirectories(Folders.cache(environment));
        Path lock = cache.resolveSibling("kubernetes.lock");
        try (FileChannel turn = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            turn.lock();
            if (in(cache).isEmpty()) {
                fetch(cache, environment, progress);
            }
        }
        return in(cache).orElseThrow(() -> new IOException("the programs in " + cache + " cannot be run"));
    }

    private static Optional<Binaries> in(Path folder) {
        Path absolute = folder.toAbsolutePath();
        return Optional.of(new Binaries(absolute.resolve("etcd"), absolute.resolve("kube-apiserver")))
                .filter(found -> Processes.isProgram(found.etcd) && Processes.isProgram(found.apiServer));
    }

    private static void fetch(Path cache, Map<String, String> environment, Consumer<String> progress)
            throws IOException {
        Path staging = cache.resolveSibling("kubernetes.staging");
        Folders.delete(staging);
        Path fetched = Files.createDirectories(staging.resolve("bin"));
        List<String> failures = new ArrayList<>();
        try {
            Optional<Path> conda = Stream.of("micromamba", "mamba", "conda")
                    .flatMap(name -> Processes.find(name, environment).stream())
                    .findFirst();
            if (conda.isPresent()) {
                progress.accept("fetching etcd and kube-apiserver from conda-forge into " + cache + " (once)");
                fromConda(conda.get(), staging, fetched, environment).ifPresent(failures::add);
            }
            if (in(fetched).isEmpty()) {
                progress.accept("fetching etcd and kube-apiserver from the envtest release into " + cache + " (once)");
                EnvtestRelease.forThisMachine().unpack(staging, fetched, environment);
            }
            Folders.delete(cache);
            Files.move(fetched, cache, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            failures.add(Causes.of(e));
            throw new IOException(
                    "the sandbox needs etcd and kube-apiserver: put them on PATH, or set KUBEBUILDER_ASSETS to their"
                            + " folder. Fetching them failed:\n" + String.join("\n", failures),
                    e);
        } finally {
            Folders.delete(staging);
        }
    }

    /** Returns what went wrong, if anything did. */
    private static Optional<String> fromConda(Path conda, Path staging, Path into, Map<String, String> environment)
            throws IOException {
        Path prefix = staging.resolve("conda");
        Path log = staging.resolve("conda.log");
        ProcessBuilder create = Processes.logged(
                List.of(
                        conda.toString(),
                        "create",
                        "--yes",
                        "--quiet",
                        "--prefix",
                        prefix.toString(),
                        "--override-channels",
                        "--channel",
                        "conda-forge",
                        "kubernetes-server=" + KUBERNETES,
                        "kubernetes-client=" + KUBERNETES,
                        "etcd"),
                log);
        create.environment().putAll(environment);
        if (create.start().onExit().join().exitValue() != 0) {
            return Optional.of(conda.getFileName() + ": " + Processes.tail(log));
        }
        for (String name : FETCHED) {
            Files.move(prefix.resolve("bin").resolve(name), into.resolve(name));
        }
        return Optional.empty();
    }
}
