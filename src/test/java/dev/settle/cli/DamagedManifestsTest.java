package dev.settle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.Manifests;
import dev.settle.reconcile.Reconciler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** However an example is damaged, it is accepted or refused with a line. It never breaks settle. */
class DamagedManifestsTest {
    private static final List<Reconciler> RECONCILERS = Features.reconcilers();
    private static final List<JsonNode> ODD_VALUES =
            Json.items(Json.parse("[null, \"\", \"{{ %\", -1, true, [], [null], {}]"));
    private static final List<String> ODD_TEXT = List.of(
            "\t",
            "\n",
            "\r",
            ": ",
            "- ",
            "? ",
            "&a ",
            "*a",
            "<<: ",
            "!",
            "!!binary ",
            "!%",
            "|9",
            "'",
            "\"",
            "\"\\UFFFFFFFF\"",
            "\"\\x",
            "{",
            "]",
            "#",
            "%",
            "\n---\n",
            "%YAML 9.99999999999\n",
            "😀",
            "\u2028");

    @ParameterizedTest
    @MethodSource("dev.settle.cli.ValidateTest#examples")
    void withAnyValueReplaced(Path example) {
        for (Document document : Manifests.read(example)) {
            replaceEach(document.json(), () -> assertHandled(Json.text(document.json())));
        }
    }

    @ParameterizedTest
    @MethodSource("dev.settle.cli.ValidateTest#examples")
    void withStrayCharacters(Path example) throws IOException {
        String text = Files.readString(example);
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            int at = random.nextInt(text.length());
            String rest = random.nextInt(10) == 0 ? "" : text.substring(at);
            assertHandled(text.substring(0, at) + ODD_TEXT.get(random.nextInt(ODD_TEXT.size())) + rest);
        }
    }

    private static void replaceEach(JsonNode parent, Runnable check) {
        List<String> names =
                parent.propertyStream().map(field -> field.getKey()).toList();
        List<JsonNode> children = new ArrayList<>(Json.items(parent));
        for (int i = 0; i < children.size(); i++) {
            int index = i;
            Consumer<JsonNode> put = parent instanceof ObjectNode object
                    ? value -> object.set(names.get(index), value)
                    : value -> ((ArrayNode) parent).set(index, value);
            for (JsonNode odd : ODD_VALUES) {
                put.accept(odd);
                check.run();
            }
            put.accept(children.get(i));
            replaceEach(children.get(i), check);
        }
    }

    private static void assertHandled(String manifest) {
        try {
            ManifestSet.read(
                    List.of("-"), new ByteArrayInputStream(manifest.getBytes(UTF_8)), RECONCILERS, "default", false);
        } catch (BadInputException e) {
            assertThat(e.getMessage()).as(manifest).matches("(?s)stdin:\\d+: .+|no objects in stdin");
        } catch (RuntimeException e) {
            throw new AssertionError(e + " at " + e.getStackTrace()[0] + " for:\n" + manifest, e);
        }
    }
}
