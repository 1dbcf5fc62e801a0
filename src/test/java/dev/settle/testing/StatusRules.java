package dev.settle.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import java.util.List;
import java.util.stream.Stream;

/** What kstatus and {@code kubectl wait} rely on, in every status that settle has written. */
public final class StatusRules {
    private StatusRules() {}

    public static void check(KubeObject object) {
        List<JsonNode> conditions = Json.items(object.at("/status/conditions"));
        String what = object + " " + object.at("/status");
        assertThat(object.condition("Ready")).as(what).isPresent();
        assertThat(conditions.stream().map(condition -> condition.path("type").asText()))
                .as(what)
                .doesNotHaveDuplicates();
        assertThat(Stream.of("Ready", "Reconciling", "Blocked", "Stalled").filter(object::is))
                .as(what)
                .hasSize(1);
        assertThat(object.is("Complete") && !object.is("Ready")).as(what).isFalse();
        assertThat(object.is("Failed") && !object.is("Stalled")).as(what).isFalse();
        long observed = object.at("/status/observedGeneration").asLong();
        assertThat(observed).as(what).isBetween(1L, object.generation());
        for (JsonNode condition : conditions) {
            assertThat(condition.path("observedGeneration").asLong()).as(what).isEqualTo(observed);
            assertThat(condition.path("reason").asText()).as(what).matches("[A-Z][A-Za-z0-9]*");
            assertThat(Json.time(condition.path("lastTransitionTime"))).as(what).isPresent();
        }
    }
}
