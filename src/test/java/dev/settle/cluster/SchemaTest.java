package dev.settle.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaTest {
    enum Mode {
        @JsonProperty("rolling")
        ROLLING,
        @JsonProperty("recreate")
        RECREATE
    }

    record Task(String image, List<Task> then) {}

    record Spec(
            @Doc("What it is called.") String name,
            int count,
            boolean paused,
            @Nullable Mode mode,
            @JsonProperty("wait") @Nullable Duration waiting,
            @Nullable Instant since,
            @Nullable Task first,
            List<Task> tasks,
            Map<String, String> labels,
            @Nullable ObjectNode free,
            @Shape(IntOrString.class) @Nullable JsonNode max,
            @Shape(Container.class) List<ObjectNode> containers) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                  | name: is required
            {name: null}                        | name: is required
            {nmae: a}                           | nmae: unknown field; did you mean "name"?
            {name: a, first: {image: b, zz: 1}} | first.zz: unknown field; expected one of: image, then
            {name: 1.10}                        | name: expected text, found a decimal number; quote it
            {name: a, labels: {a.b/c: no}}      | labels.a.b/c: expected text, found a boolean; quote it
            {name: a, count: "3"}               | count: expected a whole number, found text; remove the quotes
            {name: a, count: 4294967296}        | count: expected a whole number, found a number that is out of range
            {name: a, paused: "true"}           | paused: expected true or false, found text; remove the quotes
            {name: a, mode: Rolling}            | mode: unknown value "Rolling"; did you mean "rolling"?
            {name: a, mode: canary}             | mode: unknown value "canary"; expected one of: rolling, recreate
            {name: a, wait: 5}                  | wait: expected a duration such as 90s
            {name: a, since: yesterday}         | since: expected a time
            {name: a, tasks: {image: b}}        | tasks: expected a list, found a mapping
            {name: a, tasks: [null]}            | tasks[0]: expected a mapping, found nothing
            {name: a, first: {image: b, then: [{}]}} | first.then[0].image: is required
            {name: a, free: [1]}                | free: expected a mapping
            {name: a, max: 1.5}                 | max: expected a whole number or text
            {name: a, containers: [{imagee: b}]} | containers[0].imagee: unknown field; did you mean "image"?
            {name: a, containers: [{env: [{value: 1}]}]} | containers[0].env[0].value: expected text
            {name: a, containers: [{resources: {limits: {memory: 1GB}}}]} | containers[0].resources.limits.memory: expected a quantity
            """)
    void namesTheOneProblem(String yaml, String problem) {
        assertThat(Schema.check(document(yaml).json(), Spec.class, ""))
                .map(Problem::toString)
                .singleElement()
                .asString()
                .startsWith(problem);
    }

    @Test
    void reportsAllProblemsWithTheirLines() {
        assertThatThrownBy(() -> Schema.bind(document("count: x\ntasks:\n- image: a\n- {}\n"), Spec.class))
                .hasMessage(
                        "f:1: count: expected a whole number, found text\nf:4: tasks[1].image: is required\nf:1: name: is required");
    }

    @Test
    void bindsWhatPassesTheCheck() {
        Spec spec = Schema.bind(document("""
                name: a
                mode: rolling
                wait: 1m30s
                since: 2025-01-31T13:00:00+01:00
                max: 25%
                free: {any: [thing]}
                containers: [{name: c, resources: {limits: {cpu: 0.5, memory: 1Gi}}, livenessProbe: {tcpSocket: {port: 80}}}]
                """), Spec.class);

        assertThat(spec.mode()).isEqualTo(Mode.ROLLING);
        assertThat(spec.waiting()).isEqualTo(Duration.ofSeconds(90));
        assertThat(spec.since()).isEqualTo("2025-01-31T12:00:00Z");
        assertThat(spec.containers().get(0).at("/resources/limits/cpu").asDouble())
                .isEqualTo(0.5);
    }

    @Test
    void bindsAbsentAndNullAlike() {
        Spec empty = new Spec("a", 0, false, null, null, null, null, List.of(), Map.of(), null, null, List.of());

        assertThat(Json.bind(Json.object("name", "a"), Spec.class)).isEqualTo(empty);
        assertThat(Schema.bind(document("{name: a, count: ~, tasks: ~, labels: {a: ~}, max: ~}"), Spec.class))
                .isEqualTo(empty);
    }

    @Test
    void writesAStructuralSchema() {
        JsonNode schema = Schema.openApi(Spec.class);

        assertThat(schema.path("required")).hasToString("[\"name\"]");
        assertThat(schema.at("/properties/name/description").asText()).isEqualTo("What it is called.");
        assertThat(schema.at("/properties/mode/enum")).hasToString("[\"rolling\",\"recreate\"]");
        assertThat(schema.at("/properties/wait/type").asText()).isEqualTo("string");
        assertThat(schema.at("/properties/max")).hasToString("{\"x-kubernetes-int-or-string\":true}");
        assertThat(List.of("/free", "/containers/items", "/first/properties/then/items"))
                .allMatch(open -> schema.at("/properties" + open + "/x-kubernetes-preserve-unknown-fields")
                        .asBoolean());
    }

    @Test
    void aLenientSchemaRequiresNothing() {
        assertThat(Schema.lenientOpenApi(Spec.class).toString())
                .contains("\"image\"")
                .doesNotContain("required", "enum");
    }

    private static Document document(String yaml) {
        return Manifests.parse(yaml, "f").get(0);
    }
}
