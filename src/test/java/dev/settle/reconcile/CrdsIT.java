package dev.settle.reconcile;

import static dev.settle.testing.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Ref;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Each test has a group of its own, because CRDs outlive tests. */
class CrdsIT {
    record Old(String name) {}

    record Spec(String name, @Nullable ObjectNode free, Map<String, String> selector) {}

    record Status(String phase) {}

    final TestCluster cluster = TestCluster.fresh();
    final Api api = cluster.api();
    final Kind kind = new Kind(cluster.namespace() + ".example.test", "v2", "Widget", "widgets", true);
    final Definition definition =
            Definition.of(kind, Spec.class, Status.class).withColumn("Ready", "string", ".status.phase");
    final List<Definition> definitions = List.of(definition);
    final Ref crd = Kind.CRD.ref("", kind.resource());

    @Test
    void createsWhatIsMissingAndServesIt() {
        assertThat(Crds.ensure(api, definitions, true)).containsExactly(definition);
        assertThat(api.get(crd)).isEmpty();

        assertThat(Crds.ensure(api, definitions, false)).containsExactly(definition);
        KubeObject widget = api.apply(
                widget(kind, Json.object("name", "a", "free", Map.of("kept", 1), "selector", Map.of("a", "b"))), false);

        assertThat(widget.at("/spec/free/kept").asInt()).isOne();
        assertThat(cluster.get(widget.ref()).at("/status/observedGeneration").asInt())
                .isEqualTo(-1);
        assertThat(cluster.get(crd)
                        .at("/spec/versions/0/additionalPrinterColumns")
                        .findValuesAsText("name"))
                .containsExactly("Settled", "Reason", "Ready", "Age");
        assertThat(Crds.ensure(api, definitions, false)).isEmpty();
        assertThat(Crds.install(api, definitions, false))
                .map(Crds.Installed::action)
                .containsExactly(Crds.Action.UNCHANGED);
        KubeObject emptied = api.apply(widget(kind, Json.object("name", "a", "selector", Map.of())), false);
        assertThat(emptied.spec(Spec.class).selector()).isEmpty();
        assertThatThrownBy(() -> api.apply(widget(kind, Json.object("free", Map.of("a", 1))), false))
                .hasMessageContaining("Required value");
    }

    @Test
    void refusesOneOfOursThatIsTooOldButNotOneThatIsNewer() {
        List<Definition> older = List.of(Definition.of(kind, Old.class, Status.class));
        Crds.install(api, older, false);

        assertThatThrownBy(() -> Crds.ensure(api, definitions, false))
                .hasMessageContainingAll("spec.free", "controller install --crds-only");
        assertThat(Crds.install(api, definitions, false))
                .map(Crds.Installed::action)
                .containsExactly(Crds.Action.UPDATED);
        assertThat(Crds.ensure(api, older, false)).isEmpty();
    }

    @Test
    void adoptsAForeignCrdOnlyWhenToldAndKeepsItsObjects() {
        Kind first = new Kind(kind.group(), "v1", kind.name(), kind.plural(), true);
        installForeign(first);
        KubeObject stored = api.apply(widget(first, Json.object("name", "a")), false);
        Definition another =
                Definition.of(new Kind(kind.group(), "v2", "Gadget", "gadgets", true), Spec.class, Status.class);

        assertThatThrownBy(() -> Crds.ensure(api, List.of(another, definition), false))
                .isInstanceOf(BadInputException.class)
                .hasMessageEndingWith("settle controller install --adopt");
        assertThatThrownBy(() -> Crds.install(api, List.of(another, definition), false))
                .hasMessageContaining("--adopt");
        assertThat(api.get(Kind.CRD.ref("", another.kind().resource()))).isEmpty();

        Crds.Installed adopted = Crds.install(api, definitions, true).get(0);

        assertThat(adopted.action()).isEqualTo(Crds.Action.ADOPTED);
        assertThat(adopted.warnings()).singleElement().asString().contains("Helm release widgets");
        assertThat(Crds.isOurs(cluster.get(crd))).isTrue();
        assertThat(cluster.get(crd).at("/spec/names/shortNames")).hasToString("[\"wd\"]");
        assertThat(cluster.awaitObject(kind.ref(cluster.namespace(), "one"), any -> true)
                        .uid())
                .isEqualTo(stored.uid());
        assertThat(cluster.get(stored.ref()).text("/spec/name")).isEqualTo("a");
    }

    @Test
    void cannotAdoptAnotherScope() {
        installForeign(new Kind(kind.group(), "v2", kind.name(), kind.plural(), false));

        assertThatThrownBy(() -> Crds.install(api, definitions, true)).hasMessageContaining("a scope cannot change");
    }

    @Test
    void makesDoWithDiscoveryWhenCrdsMayNotBeRead() {
        try (Api limited = new Api(Login.connect(Login.Options.of(cluster.limitedUser(List.of(), List.of()))))) {
            assertThatThrownBy(() -> Crds.ensure(limited, definitions, false))
                    .hasMessageContaining("ask an administrator");

            Crds.install(api, List.of(definition.withOlderVersions("v1")), false);
            limited.discovery().forget();

            assertThat(Crds.ensure(limited, definitions, false)).isEmpty();
            assertThat(cluster.get(crd).at("/spec/versions"))
                    .map(version -> version.path("served").asBoolean())
                    .containsExactly(true, true);
        }
    }

    private void installForeign(Kind theirs) {
        ObjectNode spec = CrdSpec.of(Definition.of(theirs, Old.class, Status.class));
        spec.withObjectProperty("names").putArray("shortNames").add("wd");
        api.create(KubeObject.of(crd, "spec", spec).withAnnotations(Map.of("meta.helm.sh/release-name", "widgets")));
        eventually().until(() -> cluster.get(crd).is("Established"));
    }

    private KubeObject widget(Kind version, ObjectNode spec) {
        return KubeObject.of(version.ref(cluster.namespace(), "one"), "spec", spec);
    }
}
