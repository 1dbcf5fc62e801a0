package dev.settle.sandbox;

import static dev.settle.testing.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.host.Agent;
import dev.settle.host.FolderHost;
import dev.settle.host.Host;
import dev.settle.job.AgentPod;
import dev.settle.job.Jobs;
import dev.settle.job.PodLog;
import dev.settle.job.Simulated;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SimulationIT {
    private static final String ENDED = "/status/containerStatuses/0/state/terminated";

    private final TestCluster cluster = TestCluster.fresh();
    private final Api api = cluster.api();

    record Note(String text) {}

    interface Work {
        String run(Note note, Host host) throws IOException;
    }

    record NoteAgent(String name, Class<Note> requestType, Work work) implements Agent<Note> {
        @Override
        public String run(Note note, Host host) throws IOException {
            return work.run(note, host);
        }
    }

    @Test
    void aUsersContainerIsNotRunAndItsPodSaysSo() {
        Ref job = start("plain", userPod(), Map.of());

        KubeObject done = cluster.awaitObject(job, found -> found.is("Complete"));

        assertThat(done.is("SuccessCriteriaMet")).isTrue();
        assertThat(done.at("/status/succeeded").asInt()).isEqualTo(1);
        KubeObject pod = onlyPod();
        assertThat(pod.annotation(Simulated.ANNOTATION)).contains("true");
        assertThat(pod.text("/spec/nodeName")).startsWith("worker-");
        assertThat(cluster.get(Kind.NODE.ref("", "worker-1")).annotation(Simulated.ANNOTATION))
                .contains("true");
    }

    @Test
    void anAgentRunsAgainstItsNodesFolder() throws IOException {
        cluster.addAgent(new NoteAgent("note", Note.class, (note, host) -> {
            Files.writeString(host.path("/etc/note"), note.text());
            host.run(List.of("systemctl", "restart", "containerd"), Duration.ofSeconds(1));
            host.log("written");
            return "noted " + note.text();
        }));
        Ref job =
                start("agent", AgentPod.onNode("worker-2", "image", "note", new Note("$(HOME)"), List.of()), Map.of());

        cluster.awaitObject(job, found -> found.is("Complete"));

        KubeObject pod = onlyPod();
        Path node = cluster.nodeFolder("worker-2");
        assertThat(pod.text(ENDED + "/message")).isEqualTo("noted $(HOME)");
        assertThat(pod.annotation(Simulated.ANNOTATION)).isEmpty();
        assertThat(PodLog.tail(pod, "agent").ask(api)).isEqualTo("written");
        assertThat(node.resolve("etc/note")).hasContent("$(HOME)");
        assertThat(node.resolve("etc/containerd/config.toml")).exists();
        assertThat(new FolderHost(node, Map.of()).commands()).containsExactly("systemctl restart containerd");
    }

    @Test
    void anAgentInAPodGetsItsSecretsAndOnlyItsServiceAccountsRights() {
        api.create(
                KubeObject.of(Kind.SECRET.ref(cluster.namespace(), "login"), "stringData", Map.of("word", "sesame")));
        cluster.addAgent(new NoteAgent("note", Note.class, (note, host) -> {
            try (Api own = new Api(
                    Login.connect(Login.Options.of(Path.of(host.environment().get("KUBECONFIG")))))) {
                return "listed " + own.list(Source.of(Kind.SECRET)).size();
            } catch (ApiException e) {
                return host.environment().get("WORD") + " " + Files.readString(host.path("/login/word")) + " "
                        + e.code();
            }
        }));
        ObjectNode container = AgentPod.container("image", "note", new Note(""));
        container
                .withArrayProperty("env")
                .add(Json.object(
                        "name", "WORD", "valueFrom", Map.of("secretKeyRef", Map.of("name", "login", "key", "word"))));
        container.set("volumeMounts", Json.tree(List.of(Map.of("name", "login", "mountPath", "/login"))));
        Object volumes = List.of(Map.of("name", "login", "secret", Map.of("secretName", "login")));
        Ref job = start("agent", Json.object("containers", List.of(container), "volumes", volumes), Map.of());

        cluster.awaitObject(job, found -> found.is("Complete"));

        assertThat(onlyPod().text(ENDED + "/message")).isEqualTo("sesame sesame 403");
    }

    @Test
    void aFailingPodIsReplacedUpToTheBackOffLimit() {
        cluster.script(pod -> true, Behaviour.fail(3, "no good").logging("one\ntwo\nthree\n"));
        Ref job = start("failing", userPod(), Map.of("backoffLimit", 2));

        KubeObject failed = cluster.awaitObject(job, found -> found.is("Failed"));

        assertThat(failed.condition("Failed").orElseThrow().reason()).isEqualTo("BackoffLimitExceeded");
        assertThat(pods()).hasSize(3).allSatisfy(pod -> {
            assertThat(pod.at(ENDED + "/exitCode").asInt()).isEqualTo(3);
            assertThat(pod.annotation(Simulated.ANNOTATION)).isEmpty();
            assertThat(new PodLog(pod.ref(), pod.uid(), "main", 2, 100).ask(api))
                    .isEqualTo("two\nthree");
        });
    }

    @Test
    void aSuspendedJobLosesItsPodWithoutFailingAndGoesOnLater() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        Ref job = start("held", userPod(), Map.of());
        cluster.awaitObject(job, found -> found.at("/status/ready").asInt() == 1);

        api.patch(job, "", Json.object("spec", Map.of("suspend", true)));
        cluster.awaitObject(job, found -> found.is("Suspended"));
        eventually().until(() -> pods().isEmpty());
        hold.release();
        api.patch(job, "", Json.object("spec", Map.of("suspend", false)));

        assertThat(cluster.awaitObject(job, found -> found.is("Complete"))
                        .at("/status/failed")
                        .asInt())
                .isZero();
    }

    @Test
    void deadlinesEndPodsAndJobs() {
        cluster.script(pod -> true, Behaviour.waiting("ImagePullBackOff", "no such image"));
        Ref byJob = start("job", userPod(), Map.of("activeDeadlineSeconds", 1));
        Ref byPod = api.create(Jobs.of(
                        Kind.JOB.ref(cluster.namespace(), "pod"), Map.of(), userPod(), Duration.ofSeconds(1), null))
                .ref();

        KubeObject late = cluster.awaitObject(byJob, found -> found.is("Failed"));
        cluster.awaitObject(byPod, found -> found.is("Failed"));

        assertThat(late.condition("Failed").orElseThrow().reason()).isEqualTo("DeadlineExceeded");
        eventually().until(() -> pods().size() == 1);
        assertThat(onlyPod().text("/status/reason")).isEqualTo("DeadlineExceeded");
        assertThat(onlyPod().text("/status/containerStatuses/0/state/waiting/reason"))
                .isEqualTo("ImagePullBackOff");
    }

    @Test
    void aFinishedJobGoesWithItsPodAfterItsTimeToLiveAndIsStillCounted() {
        Ref job = start("brief", userPod(), Map.of("ttlSecondsAfterFinished", 0));

        cluster.awaitGone(job);

        eventually().until(() -> pods().isEmpty());
        assertThat(cluster.jobsCreated()).extracting(KubeObject::name).containsExactly("brief");
    }

    @Test
    void aPodWaitsForANodeThatSuitsItAndCanBeEvicted() {
        ObjectNode spec = userPod().set("nodeSelector", Json.object("gpu", "yes"));
        Ref pod = api.create(KubeObject.of(Kind.POD.ref(cluster.namespace(), "server"), "spec", spec))
                .ref();
        KubeObject waiting = cluster.awaitObject(
                pod,
                found -> found.condition("PodScheduled")
                        .filter(it -> it.message().startsWith("0/3"))
                        .isPresent());
        assertThat(waiting.condition("PodScheduled").orElseThrow().message())
                .contains("2 node(s) didn't match", "untolerated taint");

        cluster.label("worker-2", Map.of("gpu", "yes"));
        KubeObject running = cluster.awaitObject(pod, found -> found.is("Ready"));
        assertThat(running.text("/spec/nodeName")).isEqualTo("worker-2");

        api.evict(running);
        cluster.awaitGone(pod);
    }

    @Test
    void aPodThatTheServerRefusesIsExplainedInAnEvent() {
        start("refused", userPod().put("serviceAccountName", "absent"), Map.of());

        eventually()
                .untilAsserted(() -> assertThat(api.list(Source.of(Kind.EVENT).in(cluster.namespace())))
                        .extracting(event -> event.text("/reason") + ": " + event.text("/message"))
                        .singleElement()
                        .asString()
                        .contains("FailedCreate", "absent"));
    }

    @Test
    void dependentsGoWithACustomOwnerUnlessTheyAreOrphaned() {
        Kind widget = new Kind("sandbox.test", "v1", "Widget", "widgets", false);
        Object version = Json.object(
                "name", "v1",
                "served", true,
                "storage", true,
                "schema", Map.of("openAPIV3Schema", Map.of("type", "object")));
        Ref crd = api.apply(
                        KubeObject.of(
                                Kind.CRD.ref("", widget.resource()),
                                "spec",
                                Json.object(
                                        "group", widget.group(),
                                        "scope", "Cluster",
                                        "versions", List.of(version),
                                        "names", Map.of("kind", "Widget", "plural", "widgets"))),
                        false)
                .ref();
        cluster.awaitObject(crd, found -> found.is("Established"));

        for (String policy : List.of("Background", "Foreground", "Orphan")) {
            KubeObject owner = eventually()
                    .ignoreExceptions()
                    .until(() -> api.create(KubeObject.of(widget.ref("", "owner"))), made -> true);
            Ref child = api.create(KubeObject.of(Kind.CONFIG_MAP.ref(cluster.namespace(), "child"))
                            .ownedBy(owner))
                    .ref();
            // The collector must know of the child, as a real one must, before it is asked to orphan it.
            KubeObject stray = KubeObject.of(Kind.CONFIG_MAP.ref(cluster.namespace(), "stray"));
            cluster.awaitGone(api.create(stray.ownedBy(
                            cluster.get(Kind.NODE.ref("", "worker-1")).withMetadata("uid", "other")))
                    .ref());

            api.send("DELETE", owner.ref(), "", Json.object("propagationPolicy", policy));

            cluster.awaitGone(owner.ref());
            if (policy.equals("Orphan")) {
                assertThat(cluster.get(child).owner()).isEmpty();
            } else {
                cluster.awaitGone(child);
            }
        }
        api.delete(cluster.get(crd), false);
        cluster.awaitGone(crd);
    }

    @Test
    void aDeletedNamespaceIsEmptiedAndGoes() {
        Ref pod = api.create(KubeObject.of(Kind.POD.ref(cluster.namespace(), "server"), "spec", userPod()))
                .ref();
        cluster.awaitObject(pod, found -> found.is("Ready"));
        Ref namespace = Kind.NAMESPACE.ref("", cluster.namespace());

        api.delete(cluster.get(namespace), false);

        cluster.awaitGone(namespace);
        assertThat(api.get(pod)).isEmpty();
    }

    @Test
    void workGoesOnAfterAnOutage() {
        Behaviour.Hold hold = Behaviour.hold();
        cluster.script(pod -> true, hold);
        Ref job = start("held", userPod(), Map.of());
        cluster.awaitObject(job, found -> found.at("/status/ready").asInt() == 1);

        cluster.stopApiServer();
        assertThatThrownBy(() -> api.get(job)).isInstanceOf(ApiException.class);
        hold.release(Behaviour.outOfMemory());
        cluster.startApiServer();

        cluster.awaitObject(job, found -> found.is("Failed"));
        assertThat(onlyPod().text(ENDED + "/reason")).isEqualTo("OOMKilled");
    }

    @Test
    void aLimitedUserHasOnlyItsRights() {
        Path kubeconfig = cluster.limitedUser(List.of(TestCluster.rule("", "pods", "list")), List.of());

        try (Api user = new Api(Login.connect(Login.Options.of(kubeconfig)))) {
            assertThat(user.list(Source.of(Kind.POD).in(cluster.namespace()))).isEmpty();
            assertThatThrownBy(() -> user.list(Source.of(Kind.POD))).hasMessageContaining("forbidden");
        }
    }

    private Ref start(String name, ObjectNode pod, Map<String, Object> settings) {
        ObjectNode spec = Json.object("backoffLimit", 0, "template", Map.of("spec", pod.put("restartPolicy", "Never")));
        settings.forEach((key, value) -> spec.set(key, Json.tree(value)));
        return api.create(KubeObject.of(Kind.JOB.ref(cluster.namespace(), name), "spec", spec))
                .ref();
    }

    private static ObjectNode userPod() {
        return Json.object("containers", List.of(Map.of("name", "main", "image", "example.test/app:1")));
    }

    private List<KubeObject> pods() {
        return api.list(Source.of(Kind.POD).in(cluster.namespace()));
    }

    private KubeObject onlyPod() {
        List<KubeObject> pods = pods();
        assertThat(pods).hasSize(1);
        return pods.get(0);
    }
}
