package dev.settle.kubebench.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TagsTest {
    @Test
    void aSimpleValueIsTypedAsYamlWouldTypeIt() {
        assertThat(parse("{replicas: {{inputs.parameters.v}}, text: \"{{ inputs.parameters.v }}\"}", "3"))
                .isEqualTo(Json.parse("{\"replicas\": 3, \"text\": \"3\"}"));
    }

    @Test
    void noValueChangesTheStructure() {
        Random random = new Random(5);
        String alphabet = "a1 \"'\n\\:{}[],#&*$-|é";
        for (int i = 0; i < 300; i++) {
            String value = random.ints(random.nextInt(12), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(Collectors.joining());

            assertThat(parse("quoted: \"<{{inputs.parameters.v}}>\"\nplain: x{{inputs.parameters.v}}", value))
                    .isEqualTo(Json.object("quoted", "<" + value + ">", "plain", "x" + value));
        }
    }

    @Test
    void aValueIsNotSearchedForMoreVariables() {
        assertThat(Tags.fill("{{workflow.name}} {{ .Go }}", Map.of(Tags.NAME, "{{workflow.uid}}", Tags.UID, "x")))
                .isEqualTo("{{workflow.uid}} {{ .Go }}");
    }

    private static JsonNode parse(String manifest, String value) {
        return Tags.parse(manifest, "test", Map.of(Tags.INPUT + "v", value))
                .get(0)
                .json();
    }
}
