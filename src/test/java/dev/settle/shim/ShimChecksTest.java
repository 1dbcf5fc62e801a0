package dev.settle.shim;

import static dev.settle.shim.Shims.URL;
import static dev.settle.shim.Shims.rolling;
import static dev.settle.shim.Shims.shim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.testing.Cli;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ShimChecksTest {
    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("metadata.name", shim(URL).withMetadata("name", "a".repeat(64))),
                arguments("spec.nodeSelector", shim(URL, "nodeSelector", Map.of(Shims.NAME, "true"))),
                arguments("spec.fetchStrategy", shim(URL, "fetchStrategy", Json.object("type", "annonymousHttp"))),
                arguments("spec.fetchStrategy.anonHttp.location", shim("file:///etc/passwd")),
                arguments(
                        "spec.fetchStrategy.platforms[0].sha256",
                        shim(
                                URL,
                                "fetchStrategy",
                                Json.object(
                                        "platforms", List.of(Json.object(
                                                "os", "linux", "arch", "amd64", "location", URL, "sha256", "abc"))))),
                arguments(
                        "spec.runtimeClass.handler",
                        shim(URL, "runtimeClass", Json.object("name", "a", "handler", "v0.1"))),
                arguments("spec.rolloutStrategy.rolling.maxUpdate", shim(URL, "rolloutStrategy", rolling(-1))),
                arguments("spec.rolloutStrategy.rolling.maxUpdate", shim(URL, "rolloutStrategy", rolling("101%"))),
                arguments(
                        "spec.containerdRuntimeOptions.Root",
                        shim(URL, "containerdRuntimeOptions", Map.of("Root", "/run/x"))),
                arguments("spec.ttlSecondsAfterFinished", shim(URL, "ttlSecondsAfterFinished", 0)),
                arguments("spec.installDir", shim(URL, "installDir", "/opt/../etc")),
                arguments("spec.configPath", shim(URL, "configPath", "/etc/my config")));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void eachMistakeIsFoundAtItsPath(String path, KubeObject shim) {
        assertThat(ShimChecks.of(shim)).map(Problem::path).containsExactly(path);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "demo --url URL | --sha256",
                "demo --url URL --sha256 abc | 64 hex digits",
                "demo --url URL --sha256 SUM -l a!=b | key=value only",
                "demo --url URL --sha256 SUM --selector= | -l is empty",
                "demo --url URL --sha256 SUM --max-update many | a count, or a percentage",
                "demo --url URL --sha256 SUM --arch amd46 | amd64",
                "-f shim.yaml --url URL | either -f"
            })
    void badFlagsAreRefusedBeforeAnyClusterIsLookedFor(String flags, String cause) {
        String line = "shim install " + flags.replace("URL", URL).replace("SUM", "0".repeat(64));
        assertThat(Cli.offline().run((Object[]) line.split(" ")).exits(2).err()).contains(cause);
    }
}
