package dev.settle.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
    @TempDir
    Path folder;

    /** The right side is what kubectl 1.34 makes of the left. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [yes, y, No, off, ~]             | [true,true,false,false,null]
            [0644, 0o17, 089, 0x1F, -0b11]   | [420,15,89,31,-3]
            [1_000, 1e3, 1.0, .5, +1, 1.10]  | [1000,1000,1,0.5,1,1.1]
            [1:30, 2020-01-02, _1, =, 1e999] | ["1:30","2020-01-02","_1","=","1e999"]
            ["yes", '0644', !!str 1, ! 5]    | ["yes","0644","1","5"]
            [!!int "3", !!binary aGk=]       | [3,"hi"]
            [4294967296, "é😀", 😀]          | [4294967296,"é😀","😀"]
            {y: 1, 0644: 2}                  | {"true":1,"420":2}
            [&b {a: 1}, *b]                  | [{"a":1},{"a":1}]
            {a: 0, <<: {a: 1, b: 2}, b: 3}   | {"a":1,"b":3}
            {<<: [{a: 1}, {a: 2, c: 3}]}     | {"a":1,"c":3}
            """)
    void readsValuesAsKubectlDoes(String yaml, String json) {
        assertThat(one("value: " + yaml).path("value")).isEqualTo(Json.parse(json));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsWindowsFiles(String charset) {
        byte[] saved = "\uFEFFa: é\r\nscript: |\r\n  one\r\n  two\r\nb: 1\r\n".getBytes(Charset.forName(charset));

        Document document =
                Manifests.read(List.of("-"), new ByteArrayInputStream(saved)).get(0);

        assertThat(document.json()).isEqualTo(Json.object("a", "é", "script", "one\ntwo\n", "b", 1));
        assertThat(document.location("b")).isEqualTo("stdin:5");
    }

    @Test
    void takesTabsBetweenTokensAndKeepsThemInText() {
        JsonNode read = one("a:\t1\t# one\nb: \"x\ty\"\t\nc: x\ty\nd: |\t\n  x\ty\n  \tz\ne: [1,\t2]\n");

        assertThat(read)
                .isEqualTo(Json.object("a", 1, "b", "x\ty", "c", "x\ty", "d", "x\ty\n\tz\n", "e", List.of(1, 2)));
    }

    @Test
    void dropsTheEmptyDocumentsThatHelmLeaves() {
        List<Document> documents =
                Manifests.parse("---\n# Source: a\n---\nkind: A\n---\n\n--- # b\nkind: B\n...\n", "f");

        assertThat(documents)
                .map(document -> document.kind() + "@" + document.location())
                .containsExactly("A@f:4", "B@f:8");
    }

    @Test
    void readsAStreamOfJsonWithTabsAndEscapedSlashes() {
        List<Document> documents = Manifests.parse("{\n\t\"kind\": \"a\\/b\"\n}\n{\"kind\": \"B\", \"n\": 1.0}", "f");

        assertThat(documents).map(Document::kind).containsExactly("a/b", "B");
        assertThat(documents.get(0).location("kind")).isEqualTo("f:2");
        assertThat(documents.get(1).json().path("n").isInt()).isTrue();
    }

    @Test
    void readsFlowYamlThatLooksLikeJson() {
        assertThat(one("{kind: A}").path("kind").asText()).isEqualTo("A");
    }

    @Test
    void givesTheItemsOfLists() {
        List<Document> documents = Manifests.parse("""
                kind: List
                items:
                - kind: A
                - apiVersion: v1
                  kind: NodeList
                  items:
                  - metadata: {name: one}
                ---
                kind: AllowList
                """, "f");

        assertThat(documents)
                .map(document -> document.kind() + "@" + document.location())
                .containsExactly("A@f:3", "Node@f:7", "AllowList@f:9");
    }

    @ParameterizedTest
    @CsvSource({
        "spec.tasks[1].name,5",
        "spec.tasks[1].missing,4",
        "spec.tasks[9],2",
        "spec.labels.a.b/c,8",
        "spec.labels[a.b/c],8",
        "other,1"
    })
    void findsTheLineOfAPath(String path, int line) {
        Document document = Manifests.parse("""
                spec:
                  tasks:
                  - name: a
                  - image: x
                    name: b
                  labels:
                    a: one
                    a.b/c: two
                """, "f").get(0);

        assertThat(document.location(path)).isEqualTo("f:" + line);
    }

    @Test
    void readsADirectoryByNameWithoutItsSubdirectories() throws IOException {
        Files.writeString(folder.resolve("b.json"), "{\"kind\": \"B\"}");
        Files.writeString(folder.resolve("a.yml"), "kind: A");
        Files.writeString(folder.resolve("README.md"), "kind: C");
        Files.writeString(Files.createDirectory(folder.resolve("sub.yaml")).resolve("d.yaml"), "kind: D");

        assertThat(Manifests.read(folder)).map(Document::kind).containsExactly("A", "B");
    }

    @Test
    void saysWhyAFileCannotBeRead() throws IOException {
        assertThatThrownBy(() -> Manifests.read(folder)).hasMessageContaining("holds no .yaml");
        assertThatThrownBy(() -> Manifests.read(folder.resolve("x.yaml")))
                .hasMessageEndingWith("x.yaml: no such file or directory");
        Path latin = Files.write(folder.resolve("latin.yaml"), "a: café au lait".getBytes(ISO_8859_1));
        assertThatThrownBy(() -> Manifests.read(latin)).hasMessageContaining("latin.yaml: not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a: 1;b: 2;a: 3           | f.yaml:3: the key "a" is given twice
            {"a": 1,;"a": 2}         | f.yaml:2: the key "a" is given twice
            a: 1;b: *c               | f.yaml:2: no anchor "c"
            a: &a [*a]               | f.yaml:1: no anchor "a"
            a: &a 1;---;b: *a        | f.yaml:3: no anchor "a"
            a: 1;b: {{ .Values.b }}  | f.yaml:2: a key must be text; if this is a {{ template }}
            a: 1;<<: 2               | f.yaml:2: << needs a mapping
            a: .inf                  | f.yaml:1: .inf is not a number
            a: 1;b: "\7"             | f.yaml:2: YAML does not allow the character U+0007
            a:;  - b; c: d           | f.yaml:3: not valid YAML
            a:;\tb: 1                | f.yaml:2: not valid YAML
            """)
    void refusesWithFileAndLine(String lines, String message) {
        assertThatThrownBy(() -> one(lines.replace(';', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void namesTheLineOfBrokenJson() {
        assertThatThrownBy(() -> Manifests.parse("{\n\"a\": [1,\n", "f.json"))
                .hasMessageStartingWith("f.json:3: not valid JSON");
    }

    @Test
    void pointsOutANoBreakSpace() {
        assertThatThrownBy(() -> one("a:\u00A01\nb: 2\n")).hasMessageContaining("no-break space");
    }

    @Test
    void doesNotQuoteABrokenLine() {
        assertThatThrownBy(() -> one("password: hunter2: x"))
                .hasMessageStartingWith("f.yaml:1")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void takesOneHundredLevelsAndNoMore() {
        assertThat(one("[".repeat(100) + "]".repeat(100)).isArray()).isTrue();
        assertThatThrownBy(() -> one("[".repeat(101) + "]".repeat(101))).hasMessageContaining("100 levels");
        assertThatThrownBy(() -> one("{\"a\":".repeat(100_000))).hasMessageContaining("100 levels");
        String sixty = "[".repeat(60) + "%s" + "]".repeat(60);
        assertThatThrownBy(() -> one("a: &a " + sixty.formatted("1") + "\nb: " + sixty.formatted("*a")))
                .hasMessageContaining("100 levels");
    }

    @Test
    void refusesAliasesThatBlowUp() {
        StringBuilder laughs = new StringBuilder("a0: &a0 [x]\n");
        for (int i = 1; i < 12; i++) {
            laughs.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(9)));
        }
        assertThatThrownBy(() -> one(laughs.toString())).hasMessageContaining("aliases expand");
        assertThatThrownBy(() -> one("a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a, ".repeat(40) + "]"))
                .hasMessageContaining("aliases expand");
    }

    @Test
    void refusesEndlessInput() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return '#';
            }
        };
        assertThatThrownBy(() -> Manifests.read(List.of("-"), endless))
                .hasMessage("stdin: the input is larger than 32 MiB");
    }

    @Test
    void refusesMillionsOfValues() {
        assertThatThrownBy(() -> one("{\"a\":[" + "true,".repeat(2_000_000) + "true]}"))
                .hasMessageContaining("2 million keys and values");
    }

    @Test
    void countsOverAllTheFiles() throws IOException {
        String half = "{\"a\":[" + "[],".repeat(200_000) + "1]}";
        Files.writeString(folder.resolve("a.json"), half);
        Files.writeString(folder.resolve("b.json"), half);

        assertThatThrownBy(() -> Manifests.read(folder))
                .hasMessageContaining("b.json:1: more than 400,000 mappings and lists");
    }

    @Test
    void readsOneVeryLongLine() {
        byte[] text = ("a: " + "x".repeat(16 << 20)).getBytes(UTF_8);

        assertThat(Manifests.read(List.of("-"), new ByteArrayInputStream(text))
                        .get(0)
                        .json()
                        .path("a")
                        .asText()
                        .length())
                .isEqualTo(16 << 20);
    }

    private static JsonNode one(String text) {
        return Manifests.parse(text, "f.yaml").get(0).json();
    }
}
