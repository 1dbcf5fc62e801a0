package dev.settle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestSetTest {
    private static final Kind RUN = new Kind("work.example.test", "v2", "TestExecution", "testexecutions", true);
    private static final Kind POOL = new Kind("pools.example.test", "v1", "Pool", "pools", false);
    private static final List<Reconciler> RECONCILERS = List.of(new Sized(RUN), new Sized(POOL));
    private static final String HEAD = "apiVersion: work.example.test/v2\nkind: TestExecution\n";

    record Spec(int size, @Nullable String note) {}

    record Sized(Kind kind) implements Reconciler {
        @Override
        public Definition definition() {
            return Definition.of(kind, Spec.class, Definition.NoStatus.class, Definition.Trait.RUNS_ONCE)
                    .withOlderVersions("v1beta1", "former.test/v1");
        }

        @Override
        public Step reconcile(KubeObject object, View view) {
            throw new AssertionError("reading manifests reconciles nothing");
        }

        @Override
        public List<Problem> check(KubeObject object) {
            return object.spec(Spec.class).size() < 0
                    ? List.of(new Problem("spec.size", "must not be negative"))
                    : List.of();
        }
    }

    @Test
    void sortsObjectsAndFillsInTheNamespace() {
        ManifestSet set = read(HEAD + """
                metadata: {name: a, creationTimestamp: null}
                spec: {note: null}
                ---
                {apiVersion: pools.example.test/v1, kind: Pool, metadata: {name: b, namespace: ignored}}
                ---
                {apiVersion: work.example.test/v2, kind: TestSuiteExecution, metadata: {name: c}}
                """);

        assertThat(set.managed())
                .map(object -> object.at("/metadata"))
                .containsExactly(Json.object("name", "a", "namespace", "team"), Json.object("name", "b"));
        assertThat(set.managed().get(0).at("/spec")).isEmpty();
        assertThat(set.others()).map(Document::location).containsExactly("stdin:8");
    }

    @Test
    void reportsEveryObjectsProblemsTogether() {
        String two = HEAD + "metadata: {name: a}\nspec:\n  sise: 1\n---\n" + HEAD
                + "metadata: {name: B}\nspec:\n  size: -1\n  nte: a\n";

        assertThatThrownBy(() -> read(two))
                .isInstanceOf(BadInputException.class)
                .hasMessage("""
                stdin:5: spec.sise: unknown field; did you mean "size"?
                stdin:12: spec.nte: unknown field; did you mean "note"?
                stdin:9: metadata.name: must be at most 253 lower-case letters, digits and inner dashes or dots
                stdin:11: spec.size: must not be negative""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            work.example.test/v2      | TestExecutoin | did you mean "TestExecution"?
            work.example.test/v2      | testexecution | did you mean "TestExecution"?
            work.example.test/v3      | TestExecution | did you mean "work.example.test/v2"?
            work.exmple.test/v2       | TestExecution | did you mean "work.example.test/v2"?
            pools.example.test/v1     | TestExecution | did you mean "work.example.test/v2"?
            v1                        | Pool          | did you mean "pools.example.test/v1"?
            former.test/v1            | TestExecution | rewrite it as work.example.test/v2
            work.example.test/v1beta1 | TestExecution | rewrite it as work.example.test/v2
            """)
    void refusesANearMiss(String apiVersion, String kind, String advice) {
        assertThatThrownBy(() -> read("{apiVersion: %s, kind: %s, metadata: {name: a}}".formatted(apiVersion, kind)))
                .hasMessageEndingWith(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            metadata: {}                          | metadata.name: is required
            metadata: {generateName: a-}          | metadata.generateName: an object that is applied needs a name
            metadata: {name: a, namespace: other} | metadata.namespace: is other, but -n says team
            metadata: {name: a, labels: {v: 1}}   | metadata.labels.v: expected text
            metadata: {name: a, labels: {v: a b}} | metadata.labels.v: a label's name and value
            metdata: {name: a}                    | metdata: unknown field; did you mean "metadata"?
            """)
    void refusesBadMetadata(String line, String problem) {
        assertThatThrownBy(() -> read(HEAD + line))
                .hasMessageStartingWith("stdin:3: " + problem)
                .hasMessageNotContaining("\n");
    }

    @Test
    void refusesWhatIsNoObject() {
        assertThatThrownBy(() -> read("# nothing\n")).hasMessage("no objects in stdin");
        assertThatThrownBy(() -> read("apiVersion: v1\nkind: Ｐｏｏｌ"))
                .hasMessage("stdin:2: kind: must be one word, in ASCII");
        assertThatThrownBy(() -> read("resources: [a.yaml]")).hasMessageContaining("kubectl kustomize");
        assertThatThrownBy(() -> read("just words")).hasMessageContaining("not a Kubernetes object");
        assertThatThrownBy(() -> read("apiversion: v1\nkind: A")).hasMessageEndingWith("did you mean \"apiVersion\"?");
    }

    @Test
    void refusesADuplicate() {
        assertThatThrownBy(
                        () -> read(HEAD + "metadata: {name: a}\n---\n" + HEAD + "metadata: {name: a, namespace: team}"))
                .hasMessage("stdin:7: metadata.name: testexecution/a is also defined at stdin:1");
    }

    @Test
    void refusesAnObjectThatEtcdCouldNotHold() {
        assertThatThrownBy(() -> read(HEAD + "metadata: {name: a}\nspec:\n  note: " + "x".repeat(1 << 20)))
                .hasMessageContaining("larger than 1 MiB");
    }

    @Test
    void countsTheKeysThatTheServerStoresASecondTime() {
        String labels = IntStream.range(0, 15_000)
                .mapToObj(i -> "    " + "k".repeat(50) + i + ": v\n")
                .collect(Collectors.joining());
        assertThatThrownBy(() -> read(HEAD + "metadata:\n  name: a\n  labels:\n" + labels))
                .hasMessageContaining("has too many keys");
    }

    @Test
    void cleansAnExportAndSkipsItsChildren() {
        ManifestSet set = read("""
                apiVersion: v1
                kind: List
                items:
                - apiVersion: work.example.test/v2
                  kind: TestExecution
                  metadata:
                    name: a
                    namespace: team
                    uid: "1"
                    resourceVersion: "2"
                    generation: 3
                    creationTimestamp: "2025-01-31T12:00:00Z"
                    finalizers: [example.test/keep]
                    ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, controller: true}]
                    annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}", settle.dev/cancel: now, note: kept}
                  status: {conditions: [{type: Complete, status: "True"}]}
                - apiVersion: batch/v1
                  kind: Job
                  metadata: {name: b, uid: "4", ownerReferences: [{apiVersion: work.example.test/v2, kind: TestExecution}]}
                - apiVersion: v1
                  kind: Pod
                  metadata: {name: c, uid: "5", ownerReferences: [{apiVersion: batch/v1, kind: Job, controller: true}]}
                - {apiVersion: v1, kind: ConfigMap, metadata: {name: d, uid: "6", resourceVersion: "7"}}
                """);

        KubeObject run = set.managed().get(0);
        assertThat(run.at("/metadata"))
                .isEqualTo(Json.object("name", "a", "namespace", "team", "annotations", Json.object("note", "kept")));
        assertThat(run.json().has("status")).isFalse();
        assertThat(set.wasFinished(run)).isTrue();
        assertThat(set.skipped()).map(Document::kind).containsExactly("Job", "Pod");
        assertThat(set.others()).map(other -> other.json().path("metadata")).containsExactly(Json.object("name", "d"));
    }

    @Test
    void checksObjectsMadeFromFlagsToo() {
        KubeObject fine = KubeObject.of(POOL.ref("", "a"), "spec", new Spec(1, null));

        assertThat(ManifestSet.of(List.of(fine), RECONCILERS).wasFinished(fine)).isFalse();
        assertThatThrownBy(() -> ManifestSet.of(List.of(fine.with("spec", new Spec(-1, null))), RECONCILERS))
                .hasMessage("pool/a: spec.size: must not be negative");
    }

    private static ManifestSet read(String text) {
        return ManifestSet.read(
                List.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)), RECONCILERS, "team", true);
    }
}
