package dev.settle.shim.agent;

import static dev.settle.shim.agent.Ask.BINARY;
import static dev.settle.shim.agent.Ask.STATE;
import static dev.settle.shim.agent.ModelNode.CONFIG;
import static dev.settle.shim.agent.ModelNode.RUNC_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.Json;
import dev.settle.host.Sha256;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that runtime-class-manager has provisioned, and configs that other tools have rewritten. */
class AdoptionTest extends AgentCase {
    private static final String TABLE = "[plugins.\"io.containerd.grpc.v1.cri\".containerd.runtimes.";

    static String theirBlock(String word, String name, String options) {
        return "\n# " + word + " runtime config for " + name + "\n" + TABLE + name + "]\nruntime_type = \"/opt/"
                + word.toLowerCase(Locale.ROOT) + "/bin/containerd-shim-" + name + "\"\n"
                + (options.isEmpty() ? "" : TABLE + name + ".options]\n" + options);
    }

    private ModelNode provisioned(String base, String word, String options) throws IOException {
        String layout = word.toLowerCase(Locale.ROOT);
        String binary = "/opt/" + layout + "/bin/containerd-shim-spin-v2";
        ModelNode node = node(base + theirBlock(word, "spin-v2", options));
        node.write(binary, "one");
        assertThat(node.path(binary).toFile().setExecutable(true)).isTrue();
        Map<String, String> entry = Map.of("sha256", Sha256.of(node.path(binary)), "path", binary);
        node.write(
                "/opt/" + layout + "/" + layout + "-lock.json", Json.text(Map.of("shims", Map.of("spin-v2", entry))));
        return node;
    }

    @ParameterizedTest
    @CsvSource({"RCM,/opt/rcm", "KWASM,/opt/kwasm"})
    void anEqualInstallIsAdoptedWithoutAnEditOrARestart(String word, String installDir) throws IOException {
        ModelNode node = provisioned(RUNC_ONLY, word, "B = 'x'\nA = true");
        String config = node.read(CONFIG);
        ask.installDir = installDir;
        ask.options = Map.of("A", "true", "B", "\"x\"");

        assertThat(ask.install(node)).endsWith("is in place");

        assertThat(node.read(CONFIG)).isEqualTo(config);
        assertThat(node.restarts).isZero();
    }

    @ParameterizedTest
    @CsvSource({"RCM,''", "KWASM,''", "RCM,'B = 2\nA = 1'"})
    void theirInstallIsRemovedWhole(String word, String options) throws IOException {
        ModelNode node = provisioned(RUNC_ONLY, word, options);

        ask.uninstall(node);

        assertThat(node.files()).isEqualTo(Map.of(CONFIG, RUNC_ONLY));
    }

    @Test
    void theOlderLayoutMovesToTheNewer() throws IOException {
        ModelNode node = provisioned(RUNC_ONLY, "KWASM", "");

        ask.install(node);

        assertThat(node.files()).containsOnlyKeys(CONFIG, BINARY, STATE);
        assertThat(node.read(CONFIG)).doesNotContain("KWASM", "kwasm");
    }

    @Test
    void aRuntimeNamedAfterTheShimIsRenamedToTheHandler() throws IOException {
        ModelNode node = provisioned(RUNC_ONLY, "RCM", "");
        ask.handler = "spin";

        ask.install(node);

        assertThat(node.loaded()).containsOnlyKeys("runc", "spin");
    }

    @Test
    void aRuntimeNamedAfterTheHandlerIsAdoptedAndThenRemoved() throws IOException {
        ModelNode node = provisioned(RUNC_ONLY, "RCM", "");
        ask.shim = "wasmtime-spin-v2";

        assertThat(ask.install(node)).isEqualTo("runtime spin-v2 (" + BINARY + ") is in place");
        ask.uninstall(node);

        assertThat(node.files()).isEqualTo(Map.of(CONFIG, RUNC_ONLY));
    }

    @Test
    void aBlockUnderTheWrongPluginIdIsMoved() throws IOException {
        ModelNode node = provisioned("version = 4\n", "RCM", "");

        ask.install(node);

        assertThat(node.read(CONFIG)).contains(RuntimeTable.PLUGIN_V3).doesNotContain(RuntimeTable.PLUGIN_V2);
    }

    @Test
    void aBlockThatContainerdNeverLoadedGetsItsRestart() throws IOException {
        ModelNode node = node(RUNC_ONLY);
        node.write(CONFIG, RUNC_ONLY + theirBlock("RCM", "spin-v2", ""));

        ask.install(node);

        assertThat(node.loaded()).containsKey("spin-v2");
    }

    @Test
    void otherShimsEntriesAndBlocksStay() throws IOException {
        ModelNode node = provisioned(RUNC_ONLY, "RCM", "A = 1");
        Map<String, String> before = node.files();
        Ask other = new Ask(server).named("other");

        other.install(node);
        other.uninstall(node);

        assertThat(node.read(CONFIG)).isEqualTo(before.get(CONFIG));
        assertThat(Json.parse(node.read(STATE))).isEqualTo(Json.parse(before.get(STATE)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aRewrittenConfigWithoutCommentsIsStillUnderstood(String newline) throws IOException {
        ModelNode node = node(RUNC_ONLY);
        ask.install(node);
        String after =
                "    # about the registry\n    [plugins.'io.containerd.grpc.v1.cri'.registry]\n      config_path = '/x'\n";
        node.write(CONFIG, (RUNC_ONLY + """
                    [ plugins . 'io.containerd.grpc.v1.cri' . containerd.runtimes."spin-v2" ] # moved
                      pod_annotations = [
                        "a",
                      ]
                      runtime_type = '/opt/rcm/bin/containerd-shim-spin-v2'
                """ + after).replace("\n", newline));

        assertThat(ask.install(node)).endsWith("is in place");
        ask.uninstall(node);

        assertThat(node.read(CONFIG)).isEqualTo((RUNC_ONLY + after).replace("\n", newline));
    }

    @Test
    void aRuntimeThatCannotBeCutCleanlyIsLeftWithItsBinary() throws IOException {
        ModelNode node = node(RUNC_ONLY);
        ask.install(node);
        node.write(
                CONFIG,
                "version = 2\n[plugins.'io.containerd.grpc.v1.cri'.containerd.runtimes]\nspin-v2.runtime_type = '"
                        + BINARY + "'\n");
        Map<String, String> before = node.files();

        assertThatThrownBy(() -> ask.uninstall(node)).hasMessageContaining("remove it by hand");
        assertThat(node.files()).isEqualTo(before);
    }

    @Test
    void textThatOnlyLooksLikeTheRuntimeIsNotCut() throws IOException {
        ModelNode node = node("note = '''\n" + TABLE + "spin-v2]\nx = 1\n[more]\n'''\n" + RUNC_ONLY);
        ask.install(node);
        Map<String, String> before = node.files();

        assertThatThrownBy(() -> ask.uninstall(node)).hasMessageContaining("without touching other settings");
        assertThat(node.files()).isEqualTo(before);
    }
}
