package dev.settle.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Selectors, durations, names and field lists. */
class NotationTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|true",
                "a=1|true",
                "a==1, b = x|true",
                "a=2|false",
                "c!=1|true",
                "a!=1|false",
                "a|true",
                "!a|false",
                "!c|true",
                "b in (x, y)|true",
                "b notin (x,y)|false",
                "c notin (x)|true",
                "a>0,a<2|true",
                "b>0|false",
                "empty=|true",
                "c=|false"
            })
    void selectorsMatchAsKubernetesDoes(String text, boolean matches) {
        Selector selector = Selector.parse(text);
        assertThat(selector.matches(Map.of("a", "1", "b", "x", "empty", ""))).isEqualTo(matches);
        assertThat(Selector.parse(selector.toString())).isEqualTo(selector);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=1,", ",a", "a b", "a in x", "a in (x", "!a=1", "a>x", "a=b=c", "=a"})
    void aBrokenSelectorIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Selector.parse(text));
    }

    @ParameterizedTest
    @CsvSource({"0, 0s", "90s, 1m30s", "1.5h, 1h30m", "1h0m2.5s, 1h2.5s", "250ms, 0.25s"})
    void durationsReadAsGoWritesThem(String text, String shortest) {
        assertThat(Durations.format(Durations.parse(text))).isEqualTo(shortest);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "-1s", "1d", "1h ", "99999999999h"})
    void aBrokenDurationIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Durations.parse(text));
    }

    @Test
    void backOffDoublesUpToItsLimitAndHonoursTheServer() {
        Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(5));
        assertThat(IntStream.of(1, 2, 3, 4, 1000)
                        .mapToLong(failures -> backoff.after(failures).toSeconds()))
                .containsExactly(1L, 2L, 4L, 5L, 5L);
        assertThat(backoff.after(1, new ApiException(429, "slow down", Duration.ofSeconds(9), null)))
                .hasSeconds(9);
    }

    @Test
    void anyTextGivesItsOwnValidName() {
        assertThat(List.of("", "-", "Ü", "a.b", "a-b", "A_B", "x".repeat(300), "x".repeat(301), "x".repeat(51) + "-y"))
                .map(Names::unique)
                .allMatch(Names::isDnsLabel)
                .doesNotHaveDuplicates();
    }

    @Test
    void aDigestIgnoresTheOrderOfFieldsButNotWhereTextsEnd() {
        assertThat(Names.digest(Json.object("a", 1, "b", 2))).isEqualTo(Names.digest(Json.object("b", 2, "a", 1)));
        assertThat(Names.digest("ab", "c")).isNotEqualTo(Names.digest("a", "bc"));
        // Revisions on nodes are such digests: if this one changed, every node would be upgraded.
        assertThat(Names.digest("a", Map.of("b", 1))).isEqualTo("8158e304e823a012");
    }

    @Test
    void fieldsKeepOnlyTheirPathsThroughArrays() {
        KubeObject pod = KubeObject.of(
                        Kind.POD.ref("ns", "p"),
                        "spec",
                        Json.object("nodeName", "n", "containers", List.of(Json.object("name", "c", "image", "i"))))
                .withMetadata("managedFields", List.of("x"));
        assertThat(Json.text(Fields.of("spec.containers.name").trim(pod)))
                .isEqualTo(
                        "{\"metadata\":{\"name\":\"p\",\"namespace\":\"ns\"},\"spec\":{\"containers\":[{\"name\":\"c\"}]}}");
        assertThat(Json.text(Fields.ALL.trim(pod))).contains("image").doesNotContain("managedFields");
    }
}
