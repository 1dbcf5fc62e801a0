package dev.settle.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.testing.Cli;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsTest {
    private static Cli.Ran controller(String line) {
        return Cli.offline().run((Object[]) ("controller " + line).split(" "));
    }

    private static List<JsonNode> manifests(String flags) {
        return Json.items(
                controller("manifests -o json " + flags).exits(0).json().path("items"));
    }

    /** Each as "Kind verb resource". */
    private static List<String> grants(String flags) {
        return manifests(flags).stream()
                .flatMap(role -> Json.items(role.path("rules")).stream()
                        .flatMap(rule -> Json.items(rule.path("resources")).stream()
                                .flatMap(resource -> Json.items(rule.path("verbs")).stream()
                                        .map(verb -> role.path("kind").asText() + " " + verb.asText() + " "
                                                + resource.asText()))))
                .toList();
    }

    @Test
    void theControllerHasNoWildcardAndCannotWidenItsRightsOrListSecrets() {
        assertThat(grants("--image a/b"))
                .contains("ClusterRole patch nodes", "ClusterRole create tokenreviews")
                .noneMatch(grant -> grant.matches(".*(\\*|escalate|bind|impersonate|roles|(list|watch) secrets).*"));
    }

    @Test
    void onlyTheChosenControllersGetRights() {
        assertThat(grants("--image a/b --controllers shim"))
                .contains("Role create jobs")
                .doesNotContain("ClusterRole create jobs")
                .noneMatch(grant -> grant.contains("secrets") || grant.contains("eviction"));
    }

    @Test
    void aControllerForOneNamespaceChangesNothingOutsideIt() {
        assertThat(grants("--image a/b --watch-namespace team"))
                .filteredOn(grant -> grant.startsWith("ClusterRole"))
                .allMatch(grant -> grant.matches("ClusterRole ((get|list|watch) .*|create \\w+reviews)"));
    }

    @Test
    void theUsualCiRoleStaysInItsNamespace() {
        assertThat(manifests("--ci-role -n ci"))
                .hasSize(3)
                .allMatch(object -> object.at("/metadata/namespace").asText().equals("ci"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            install                                   | --crds-only is enough
            install --image a/b -n team               | --watch-namespace
            install --image a;b                       | is not the name of an image
            manifests --crds-only --controllers shims | is not one of shim,
            serve --controllers shim -n team          | cannot be kept to namespace team
            serve --workers 0                         | --workers must be from 1
            serve --port 70000                        | --port must be from 0
            """)
    void badFlagsAreRefusedBeforeAClusterIsSought(String line, String message) {
        assertThat(controller(line).exits(2).err()).contains(message);
    }
}
