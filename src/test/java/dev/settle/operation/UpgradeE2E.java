package dev.settle.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.settle.cli.Main;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Connection;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Source;
import dev.settle.host.Sha256;
import dev.settle.job.Jobs;
import dev.settle.operation.agent.Request;
import dev.settle.operation.model.Kinds;
import dev.settle.operation.model.Version;
import dev.settle.operation.node.Budgets;
import dev.settle.operation.node.Nodes;
import dev.settle.testing.Cli;
import dev.settle.testing.FileServer;
import dev.settle.testing.RealCluster;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Commands, an upgrade and a renewal on a real kubeadm cluster. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeE2E {
    private static final Duration PATIENCE = Duration.ofMinutes(8);
    private static final int BUDGET = 2;

    private final RealCluster real = RealCluster.connect();
    private final Cli cli = Cli.in(real.environment()).with("SETTLE_LEASE_SECONDS", 5);

    @TempDir
    Path folder;

    @AfterEach
    void disconnect() {
        real.close();
    }

    @Test
    @Order(1)
    void aCommandRunsOnceThoughItRestartsTheKubeletAndItsAgentIsDeleted() {
        String node = real.workers().get(0);
        String name = "exec-" + System.currentTimeMillis();
        String file = "/run/" + name;
        List<String> words = List.of("$HOME", "${HOME}", "$(HOME)", "%h", "a b", ";", "", "\\n");
        String script =
                "f=$1; shift; printf '[%s]' \"$@\" >>$f; systemctl restart kubelet; until [ -e $f.go ]; do sleep 0.2; done; echo sorry; exit 7";
        List<String> argv = Stream.concat(Stream.of("sh", "-c", script, "sh", file), words.stream())
                .toList();
        KubeObject task = KubeObject.of(
                Kinds.TASK.ref("", name),
                "spec",
                Map.of("nodeName", node, "commands", List.of(Map.of("exec", Map.of("command", argv)))));

        Cli.Running running = cli.reading(Json.text(task)).start("operation", "apply", "-f", "-");
        TestCluster.eventually()
                .until(() -> real.tryOn(node, "test", "-s", file).succeeded());
        real.api().list(Jobs.podsIn(TestCluster.SYSTEM_NAMESPACE)).stream()
                .filter(pod -> pod.name().startsWith(name))
                .forEach(pod -> real.api().delete(pod, false));
        TestCluster.eventually()
                .until(() -> real.api()
                                .get(task.ref())
                                .orElseThrow()
                                .at("/status/attempt/launch")
                                .asInt()
                        == 1);
        real.on(node, "touch", file + ".go");

        assertThat(running.await().exits(1).err()).contains("exited with code 7", "sorry");
        assertThat(real.on(node, "cat", file)).isEqualTo(words.stream().collect(Collectors.joining("][", "[", "]")));
        cli.reading(Json.text(task)).run("delete", "-f", "-").exits(0);
    }

    @Test
    @Order(2)
    void anUpgradeKeepsTheBudgetAndFinishesAfterAKill() throws Exception {
        Version target = Version.parse(
                Objects.requireNonNull(System.getenv("SETTLE_E2E_UPGRADE_TO"), "set SETTLE_E2E_UPGRADE_TO"));
        assertThat(versions())
                .as("the cluster must start behind " + target)
                .allMatch(version -> version.isBefore(target));
        Source pods = deployUnderBudget();
        List<String> firstPods =
                real.api().list(pods).stream().map(KubeObject::name).toList();
        AtomicInteger fewest = new AtomicInteger(Integer.MAX_VALUE);

        try (FileServer mirror = mirror(target)) {
            List<String> command = List.of(
                    "operation", "apply", "--upgrade", target.toString(), "--release-url", mirror.url(""), "--yes");
            killWhileTheApiServerIsReplaced(command);
            Cli.Running again = cli.start(command.toArray());
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(300))
                    .ignoreException(ApiException.class)
                    .until(() -> {
                        fewest.accumulateAndGet(available(pods), Math::min);
                        return again.exit().isDone();
                    });
            assertThat(again.await().exits(0).out())
                    .contains("upgraded " + versions().size() + " nodes to " + target);
        }

        assertThat(versions()).containsOnly(target);
        assertThat(Version.find(
                        real.api().getJson("/version").path("gitVersion").asText()))
                .contains(target);
        assertThat(real.api().list(Nodes.ALL)).allMatch(node -> node.is("Ready") && !Nodes.isCordoned(node));
        assertThat(fewest.get()).isEqualTo(BUDGET);
        assertThat(real.api().list(pods)).extracting(KubeObject::name).doesNotContainAnyElementsOf(firstPods);
        String first = real.controlPlanes().get(0);
        assertThat(real.on(first, "sh", "-c", "ls -d " + Request.JOURNALS + "/*/apply")
                        .lines())
                .hasSize(1);
        assertThat(real.on(first, "sh", "-c", "tar -tzf /var/lib/settle/backups/upgrade-*/*/kubernetes.tar.gz"))
                .contains("pki/ca.key");
    }

    @Test
    @Order(3)
    void aRenewalChangesTheCertificateThatTheApiServerPresents() throws Exception {
        X509Certificate before = presented();
        cli.run("operation", "apply", "--renew-certificates", "--timeout", Durations.format(PATIENCE))
                .exits(0);

        X509Certificate after = presented();
        assertThat(after.getSerialNumber()).isNotEqualTo(before.getSerialNumber());
        assertThat(after.getNotAfter()).isAfter(before.getNotAfter());
    }

    private void killWhileTheApiServerIsReplaced(List<String> arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(arguments);
        Path log = folder.resolve("killed.log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(cli.environment());
        Process process = builder.start();
        try {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> !process.isAlive() || apiServerIsDown());
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private boolean apiServerIsDown() {
        try {
            real.api().getJson("/version");
            return false;
        } catch (ApiException e) {
            return e.isTransient();
        }
    }

    private Source deployUnderBudget() {
        String namespace = real.newNamespace();
        real.api()
                .create(KubeObject.of(
                        new Kind("apps", "v1", "Deployment", "deployments", true).ref(namespace, "web"),
                        "spec",
                        Fixtures.yaml("""
                {replicas: 3, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [
                  {name: web, image: "busybox:1.37", command: [sh, -c, "trap exit TERM; sleep inf & wait"]}]}}}""")));
        real.api()
                .create(KubeObject.of(
                        Budgets.KIND.ref(namespace, "web"),
                        "spec",
                        Fixtures.yaml("{minAvailable: " + BUDGET + ", selector: {matchLabels: {app: web}}}")));
        Source pods = Source.of(Kind.POD).in(namespace);
        TestCluster.eventually().until(() -> available(pods) == 3);
        return pods;
    }

    private int available(Source pods) {
        return (int) real.api().list(pods).stream()
                .filter(pod -> pod.is("Ready") && !pod.terminating())
                .count();
    }

    private FileServer mirror(Version version) throws IOException {
        Path binaries =
                Path.of(Objects.requireNonNull(System.getenv("SETTLE_E2E_BINARIES"), "set SETTLE_E2E_BINARIES"));
        String architecture = Nodes.architecture(real.api().list(Nodes.ALL).get(0));
        FileServer mirror = new FileServer(real.host());
        for (String program : List.of("kubeadm", "kubelet", "kubectl")) {
            Path file = binaries.resolve(program);
            String path = "/" + version + "/bin/linux/" + architecture + "/" + program;
            mirror.serve(path + ".sha256", Sha256.of(file).getBytes(StandardCharsets.UTF_8));
            mirror.handle(path, exchange -> {
                exchange.sendResponseHeaders(200, Files.size(file));
                Files.copy(file, exchange.getResponseBody());
            });
        }
        return mirror;
    }

    private List<Version> versions() {
        return real.api().list(Nodes.ALL).stream()
                .map(node -> Nodes.version(node).orElseThrow())
                .toList();
    }

    /** On a new connection from this machine, so that the agent's word plays no part. */
    private X509Certificate presented() throws IOException {
        Connection connection = Login.connect(Login.Options.of(real.kubeconfig()));
        String host = connection.server().host();
        int port = connection.server().port();
        try (SSLSocket socket = (SSLSocket)
                connection.http().sslSocketFactory().createSocket(new Socket(host, port), host, port, true)) {
            return (X509Certificate) socket.getSession().getPeerCertificates()[0];
        }
    }
}
