package dev.settle.shim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Selector;
import dev.settle.reconcile.Requests;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Shim, with its defaults filled in. */
record Shim(KubeObject object, ShimSpec spec, Selector selector, List<Archive> archives, String retryToken) {
    static final String FINALIZER = "rcm.spinkube.dev/finalizer";

    /**
     * @param arch null if it is for every architecture
     * @param revision changes whenever a node that has this archive must be changed
     */
    record Archive(
            ShimSpec.@Nullable Arch arch,
            String url,
            @Nullable String sha256,
            String revision) {}

    static Shim of(KubeObject object) {
        return object.derive(Shim.class, any -> {
            ShimSpec spec = object.spec(ShimSpec.class);
            ShimSpec.FetchStrategy fetch = spec.fetchStrategy();
            List<Archive> archives = fetch.platforms().isEmpty() && fetch.anonHttp() != null
                    ? List.of(archive(
                            object,
                            null,
                            fetch.anonHttp().location(),
                            fetch.anonHttp().sha256()))
                    : fetch.platforms().stream()
                            .map(platform -> archive(object, platform.arch(), platform.location(), platform.sha256()))
                            .toList();
            return new Shim(
                    object,
                    spec,
                    Selector.of(spec.nodeSelector()),
                    archives,
                    object.annotation(Requests.RETRY).orElse(""));
        });
    }

    private static Archive archive(
            KubeObject object, ShimSpec.@Nullable Arch arch, String url, @Nullable String sha256) {
        ShimSpec spec = object.spec(ShimSpec.class);
        String digest = sha256 == null || sha256.isEmpty() ? null : sha256.toLowerCase(Locale.ROOT);
        String revision = Names.digest(
                url,
                String.valueOf(digest),
                spec.runtimeClass().handler(),
                spec.containerdRuntimeOptions(),
                installDir(object),
                String.valueOf(spec.configPath()));
        return new Archive(arch, url, digest, revision);
    }

    private static String installDir(KubeObject object) {
        return Objects.requireNonNullElse(
                object.spec(ShimSpec.class).installDir(), ShimApi.of(object.kind()).installDir);
    }

    String name() {
        return object.name();
    }

    String handler() {
        return spec.runtimeClass().handler();
    }

    String installDir() {
        return installDir(object);
    }

    Optional<Archive> archiveFor(ShimNode node) {
        for (Archive archive : archives) {
            if (archive.arch() == null || archive.arch().fits(node.architecture())) {
                return Optional.of(archive);
            }
        }
        return Optional.empty();
    }

    Optional<Instant> drivenSince() {
        return Optional.ofNullable(object.status(ShimStatus.class).drivenSince());
    }

    /** Changes with anything that makes a failed rollout worth another try. */
    String attemptKey() {
        return Names.digest(archives.stream().map(Archive::revision).toList(), retryToken, object.terminating());
    }

    boolean isRolling() {
        return spec.rolloutStrategy().type() == ShimSpec.Strategy.rolling;
    }

    boolean isOrphaning() {
        return object.terminating() && spec.deletionPolicy() == ShimSpec.DeletionPolicy.Orphan;
    }

    /** How many of so many nodes may be changed at once. A percentage is rounded down, and zero counts as unset. */
    int atOnce(int nodes) {
        if (!isRolling()) {
            return Integer.MAX_VALUE;
        }
        JsonNode limit = object.at("/spec/rolloutStrategy/rolling/maxUpdate");
        String text = limit.asText();
        return Math.max(
                1, text.matches("\\d{1,3}%") ? nodes * Integer.parseInt(text.replace("%", "")) / 100 : limit.asInt());
    }
}
