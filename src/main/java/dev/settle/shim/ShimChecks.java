package dev.settle.shim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import dev.settle.shim.agent.RequestCheck;
import dev.settle.shim.agent.RuntimeOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What can be told about a Shim without a cluster. */
final class ShimChecks {
    private final List<Problem> problems = new ArrayList<>();

    private ShimChecks() {}

    static List<Problem> of(KubeObject object) {
        ShimChecks checks = new ShimChecks();
        ShimSpec spec = object.spec(ShimSpec.class);
        checks.names(object.name(), spec);
        checks.archives(spec.fetchStrategy());
        checks.rollout(spec, object.at("/spec/rolloutStrategy/rolling/maxUpdate"));
        checks.host(spec);
        return checks.problems;
    }

    private void names(String name, ShimSpec spec) {
        require(
                Names.isLabelKey(name),
                "metadata.name",
                "becomes a node label, so it must be at most 63 ASCII letters, digits and inner - or .");
        spec.nodeSelector().forEach((key, value) -> {
            require(
                    Names.isLabelKey(key) && Names.isLabelValue(value),
                    "spec.nodeSelector",
                    key + "=" + value + " is not a valid label");
            require(
                    !key.equals(name),
                    "spec.nodeSelector",
                    "must not use the key " + name + ": the label of the Shim's own name holds each node's state");
        });
        require(
                Names.isDnsSubdomain(spec.runtimeClass().name()),
                "spec.runtimeClass.name",
                "must be lower-case letters, digits, - and .");
        require(
                Names.isDnsLabel(spec.runtimeClass().handler()),
                "spec.runtimeClass.handler",
                "must be at most 63 lower-case letters, digits and -");
        require(
                spec.startupTaint() == null || Names.isLabelKey(spec.startupTaint()),
                "spec.startupTaint",
                "must be a taint's key");
    }

    private void archives(ShimSpec.FetchStrategy fetch) {
        for (int i = 0; i < fetch.platforms().size(); i++) {
            archive(
                    "spec.fetchStrategy.platforms[" + i + "]",
                    fetch.platforms().get(i).location(),
                    fetch.platforms().get(i).sha256());
        }
        if (fetch.platforms().isEmpty() && fetch.anonHttp() != null) {
            archive(
                    "spec.fetchStrategy.anonHttp",
                    fetch.anonHttp().location(),
                    fetch.anonHttp().sha256());
        }
        require(
                !fetch.platforms().isEmpty() || fetch.anonHttp() != null,
                "spec.fetchStrategy",
                "needs platforms or anonHttp");
    }

    private void archive(String path, String location, @Nullable String sha256) {
        require(isHttp(location), path + ".location", "must be an http or https URL");
        require(sha256 == null || sha256.matches("([0-9a-fA-F]{64})?"), path + ".sha256", "must be 64 hex digits");
    }

    private static boolean isHttp(String location) {
        try {
            URI url = new URI(location);
            return url.getRawAuthority() != null
                    && String.valueOf(url.getScheme()).matches("(?i)https?");
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private void rollout(ShimSpec spec, JsonNode maxUpdate) {
        require(
                maxUpdate.isMissingNode() || maxUpdate.asText().matches("\\d{1,9}|([1-9]\\d?|100)%"),
                "spec.rolloutStrategy.rolling.maxUpdate",
                "must be a count, or a percentage from 1% to 100%");
        require(
                spec.nodeTimeout() == null || spec.nodeTimeout().toSeconds() >= 1,
                "spec.nodeTimeout",
                "must be at least 1s");
        // A Job that went before its result was read would be run again, for ever.
        require(
                spec.ttlSecondsAfterFinished() == null || spec.ttlSecondsAfterFinished() >= 30,
                "spec.ttlSecondsAfterFinished",
                "must be at least 30");
    }

    private void host(ShimSpec spec) {
        spec.containerdRuntimeOptions()
                .forEach((key, value) -> RuntimeOptions.problem(key, value)
                        .ifPresent(
                                problem -> problems.add(new Problem("spec.containerdRuntimeOptions." + key, problem))));
        path("spec.installDir", spec.installDir());
        path("spec.configPath", spec.configPath());
    }

    private void path(String field, @Nullable String path) {
        Optional.ofNullable(path)
                .flatMap(RequestCheck::pathProblem)
                .ifPresent(problem -> problems.add(new Problem(field, problem)));
    }

    private void require(boolean holds, String path, String otherwise) {
        if (!holds) {
            problems.add(new Problem(path, otherwise));
        }
    }
}
