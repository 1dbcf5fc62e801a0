package dev.settle.shim.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuntimeOptionsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "0",
                "-1",
                "1.5",
                "\"\"",
                "\"/usr/bin/crun\"",
                "'C:\\x'",
                "\"é\\n\"",
                "[1, 2]",
                "{ a = 1 }"
            })
    void aTomlLiteralIsAccepted(String value) {
        assertThat(RuntimeOptions.problem("Key", value)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "True",
                "/usr/bin/crun",
                "01",
                "\"open",
                "1\n[other]",
                "1 2",
                "\"\\e\"",
                "\"{{ .X }}\"",
                "\"${HOME}\""
            })
    void anythingElseIsRefused(String value) {
        assertThat(RuntimeOptions.problem("Key", value)).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.b", "a b", "a = 1\nb", "[t]"})
    void aKeyIsOneBareWord(String key) {
        assertThat(RuntimeOptions.problem(key, "true")).isPresent();
    }

    @Test
    void aValueIsBoundedInLengthAndDepth() {
        assertThat(RuntimeOptions.problem("Key", "\"" + "x".repeat(4096) + "\""))
                .get()
                .asString()
                .contains("longer");
        assertThat(RuntimeOptions.problem("Key", "[".repeat(2000) + "]".repeat(2000)))
                .get()
                .asString()
                .contains("arrays");
    }
}
