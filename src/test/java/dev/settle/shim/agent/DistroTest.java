package dev.settle.shim.agent;

import static dev.settle.shim.agent.ModelNode.CONFIG;
import static dev.settle.shim.agent.ModelNode.RUNC_ONLY;
import static dev.settle.shim.agent.RuntimeTable.PLUGIN_V1;
import static dev.settle.shim.agent.RuntimeTable.PLUGIN_V2;
import static dev.settle.shim.agent.RuntimeTable.PLUGIN_V3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.settle.host.FolderHost;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DistroTest extends AgentCase {
    private static final String ONE = "containerd://1.7.27";
    private static final String TWO = "containerd://2.1.4-k3s1";
    private static final String K3S = "/var/lib/rancher/k3s/agent/etc/containerd/";
    private static final String RKE2 = "/var/lib/rancher/rke2/agent/etc/containerd/";
    private static final String CONF_D = "/etc/containerd/conf.d/";
    private static final String IMPORTS = "imports = ['conf.d/*.toml']\n";
    private static final String MANAGED = "# k0s_managed=true\n";
    private static final String BASE = "{{ template \"base\" . }}\n";

    static Stream<Arguments> layouts() {
        String k0s = Distro.K0S.config();
        String k0sDropIn = "/etc/k0s/containerd.d/settle-spin-v2.toml";
        String microk8s = Distro.MICROK8S.config();
        return Stream.of(
                arguments(ONE, Map.of(CONFIG, ""), CONFIG, PLUGIN_V1, "containerd"),
                arguments("", Map.of(CONFIG, "# version = 3\n"), CONFIG, PLUGIN_V1, "containerd"),
                arguments(
                        TWO,
                        Map.of(CONFIG, "[plugins.'io.containerd.grpc.v1.cri']\n"),
                        CONFIG,
                        PLUGIN_V2,
                        "containerd"),
                arguments(ONE, Map.of(CONFIG, "version = 2"), CONFIG, PLUGIN_V2, "containerd"),
                arguments(TWO, Map.of(CONFIG, "version = 2\r\n"), CONFIG, PLUGIN_V2, "containerd"),
                arguments("", Map.of(CONFIG, "version=3"), CONFIG, PLUGIN_V3, "containerd"),
                arguments(
                        TWO,
                        Map.of(CONFIG, "version = 4\n[plugins.'io.containerd.cri.v1.runtime']\n"),
                        CONFIG,
                        PLUGIN_V3,
                        "containerd"),
                arguments(
                        TWO,
                        Map.of(CONFIG, "version = 3\n" + IMPORTS),
                        CONF_D + "settle-spin-v2.toml",
                        PLUGIN_V3,
                        "containerd"),
                arguments(
                        ONE,
                        Map.of(CONFIG, IMPORTS + RUNC_ONLY, CONF_D + "a.toml", "oom_score = 1"),
                        CONFIG,
                        PLUGIN_V2,
                        "containerd"),
                arguments(
                        ONE,
                        Map.of(CONFIG, IMPORTS + RUNC_ONLY, CONF_D + "a.toml", RUNC_ONLY, CONF_D + "b.toml", RUNC_ONLY),
                        CONF_D + "b.toml",
                        PLUGIN_V2,
                        "containerd"),
                arguments(
                        "containerd://1.6.20~ds1",
                        Map.of(CONFIG, IMPORTS + RUNC_ONLY, CONF_D + "a.toml", RUNC_ONLY),
                        CONFIG,
                        PLUGIN_V2,
                        "containerd"),
                arguments(
                        ONE,
                        Map.of(K3S + "config.toml", RUNC_ONLY, CONFIG, ""),
                        K3S + "config.toml.tmpl",
                        PLUGIN_V2,
                        "k3s"),
                arguments(
                        TWO, Map.of(K3S + "config.toml", "version = 3"), K3S + "config-v3.toml.tmpl", PLUGIN_V3, "k3s"),
                arguments(
                        TWO,
                        Map.of(
                                K3S + "config.toml",
                                "version = 3",
                                K3S + "config.toml.tmpl",
                                BASE,
                                K3S + "config-v3.toml.tmpl",
                                BASE),
                        K3S + "config-v3.toml.tmpl",
                        PLUGIN_V3,
                        "k3s"),
                arguments(
                        TWO,
                        Map.of(K3S + "config.toml", "version = 3\nimports = ['" + K3S + "config-v3.toml.d/*.toml']"),
                        K3S + "config-v3.toml.d/settle-spin-v2.toml",
                        PLUGIN_V3,
                        "k3s"),
                arguments(
                        TWO,
                        Map.of(
                                RKE2 + "config.toml",
                                RUNC_ONLY,
                                RKE2 + "config.toml.tmpl",
                                RUNC_ONLY + "{{- if .X }}\nx = {{ .X }}\n{{end}}"),
                        RKE2 + "config.toml.tmpl",
                        PLUGIN_V2,
                        "rke2-agent"),
                arguments(
                        ONE,
                        Map.of(RKE2 + "config.toml.tmpl", RUNC_ONLY),
                        RKE2 + "config.toml.tmpl",
                        PLUGIN_V2,
                        "rke2-agent"),
                arguments(
                        ONE,
                        Map.of(k0s, MANAGED + "version = 2\nimports = ['/run/k0s/containerd-cri.toml']", CONFIG, ""),
                        k0sDropIn,
                        PLUGIN_V2,
                        "k0sworker"),
                arguments(TWO, Map.of(k0s, MANAGED + "version = 3"), k0sDropIn, PLUGIN_V3, "k0sworker"),
                arguments(ONE, Map.of(k0s, RUNC_ONLY), k0s, PLUGIN_V2, "k0sworker"),
                arguments(
                        ONE,
                        Map.of(microk8s, "root = \"${SNAP_COMMON}\"\n" + RUNC_ONLY),
                        microk8s,
                        PLUGIN_V2,
                        "snap.microk8s.daemon-containerd"));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void onlyTheFileThatCountsIsEditedAndUninstallRestoresIt(
            String containerd, Map<String, String> files, String edited, String plugin, String service)
            throws IOException {
        FolderHost host = hostWith(files);
        ask.containerd = containerd;

        ask.install(host);

        Map<String, String> installed = ModelNode.filesUnder(folder);
        assertThat(installed.get(edited))
                .startsWith(files.getOrDefault(edited, "# Made by settle"))
                .endsWith(ConfigText.block("spin-v2", plugin, "spin-v2", Ask.BINARY, Map.of()));
        files.forEach((path, text) ->
                assertThat(text.equals(installed.get(path))).as(path).isNotEqualTo(path.equals(edited)));
        assertThat(ask.install(host)).endsWith("is in place");
        assertThat(host.commands()).containsExactly("systemctl restart " + service + ".service");

        ask.uninstall(host);
        assertThat(ModelNode.filesUnder(folder)).isEqualTo(files);
    }

    @Test
    void aNewTemplateExtendsTheDistributionsOwn() throws IOException {
        FolderHost host = hostWith(Map.of(K3S + "config.toml", RUNC_ONLY));

        ask.install(host);

        assertThat(host.path(K3S + "config.toml.tmpl")).content().contains(BASE).doesNotContain("runc");
    }

    @Test
    void aRuntimeThatK3sGeneratesIsRefused() throws IOException {
        FolderHost host = hostWith(Map.of(K3S + "config.toml", RUNC_ONLY.replace("runc", "spin")));
        ask.handler = "spin";

        assertThatThrownBy(() -> ask.install(host)).hasMessageContaining("already has a runtime named spin");
    }

    @ParameterizedTest
    @CsvSource({
        "/var/lib/rancher/k3s/agent/etc/containerd/config.toml,/var/lib/rancher/k3s/agent/etc/containerd/config.toml.tmpl",
        "/etc/k0s/containerd.toml,/etc/k0s/containerd.d/config.toml"
    })
    void upstreamsBlockIsFoundInTheFileThatItEdits(String root, String edited) throws IOException {
        FolderHost host = hostWith(
                Map.of(root, MANAGED + RUNC_ONLY, edited, "# mine\n" + AdoptionTest.theirBlock("RCM", "spin-v2", "")));

        ask.uninstall(host);

        assertThat(host.path(edited)).hasContent("# mine\n");
    }

    @Test
    void runcIsKeptOnContainerdOneUntilTheLastShimGoes() throws IOException {
        ModelNode node = node("version = 2\n");
        Ask other = new Ask(server).named("other");
        ask.install(node);
        other.install(node);

        ask.uninstall(node);
        assertThat(node.loaded()).containsOnlyKeys("runc", "other");

        other.uninstall(node);
        assertThat(node.read(CONFIG)).isEqualTo("version = 2\n");
    }

    @Test
    void aNodeWithoutAConfigIsRefused() throws IOException {
        FolderHost host = hostWith(Map.of(RKE2 + "other.toml", ""));
        assertThatThrownBy(() -> ask.install(host)).hasMessageContaining("containerd's config is not at");
    }

    @Test
    void aConfigLeftByAnotherDistributionIsPassedOver() throws IOException {
        ModelNode node = node(RUNC_ONLY);
        node.write(K3S + "config.toml", RUNC_ONLY);

        ask.install(node);

        assertThat(node.loaded()).containsKey("spin-v2");
    }

    @Test
    void theSocketThatTheConfigNamesIsAsked() throws IOException {
        ModelNode node = node(RUNC_ONLY + "[grpc]\naddress = '/run/other.sock'\n");
        assertThatThrownBy(() -> ask.install(node)).hasMessageContaining("does not answer at /run/other.sock");

        node.socket = "/run/other.sock";
        assertThat(ask.install(node)).startsWith("installed");
    }

    @ParameterizedTest
    @CsvSource({"K3S,k3s-agent", "RKE2,rke2-server", "K0S,k0scontroller"})
    void theServiceThatRunsIsRestarted(Distro distro, String name) throws IOException {
        ModelNode node = node(RUNC_ONLY);
        Containerd containerd = new Containerd(distro, null, distro.socket(), Map.of());
        assertThatThrownBy(() -> Service.of(node, containerd)).hasMessageContaining("systemd runs no service named");

        node.services += name + ".service loaded active running\n";
        assertThat(Service.of(node, containerd).unit()).isEqualTo(name + ".service");
    }

    @Test
    void withoutSystemdOnlyASingleContainerdIsSignalled() throws IOException {
        ModelNode node = node(RUNC_ONLY);
        Files.delete(node.path("/run/systemd/system"));
        node.write("/proc/7/comm", "containerd-shim\n");
        assertThatThrownBy(() -> ask.install(node)).hasMessageContaining("0 processes");

        node.write("/proc/42/comm", "containerd\n");
        ask.install(node);
        assertThat(node.commands).containsExactly("kill -HUP 42");

        node.write("/proc/43/comm", "containerd\n");
        assertThatThrownBy(() -> ask.uninstall(node)).hasMessageContaining("2 processes");
    }

    @Test
    void withoutSystemdK3sIsStoppedOnlyInAContainer() throws IOException {
        ModelNode node = node(RUNC_ONLY);
        Files.delete(node.path("/run/systemd/system"));
        Containerd containerd = new Containerd(Distro.K3S, null, Distro.K3S.socket(), Map.of());
        assertThatThrownBy(() -> Service.of(node, containerd)).hasMessageContaining("does not run systemd");

        node.write("/.dockerenv", "");
        Service.of(node, containerd).restart(node);
        assertThat(node.commands).containsExactly("kill -TERM 1");
    }

    private FolderHost hostWith(Map<String, String> files) throws IOException {
        FolderHost host = new FolderHost(folder, Map.of());
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.createDirectories(host.path(file.getKey()).getParent());
            Files.writeString(host.path(file.getKey()), file.getValue());
        }
        return host;
    }
}
