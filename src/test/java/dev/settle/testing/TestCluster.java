package dev.settle.testing;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cli.Features;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.cluster.Source;
import dev.settle.host.Agent;
import dev.settle.sandbox.LocalCluster;
import dev.settle.sandbox.Sandbox;
import dev.settle.sandbox.SandboxNodes;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.sandbox.sim.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;

/**
 * The sandbox that all integration tests of a JVM share. A test class says {@code final TestCluster cluster =
 * TestCluster.fresh();}, and each test finds a new namespace, {@code settle-system}, and the nodes
 * {@code control-plane}, {@code worker-1} and {@code worker-2}. Of earlier tests only the CRDs are left, because the API
 * server holds back the first object of a new kind for two seconds.
 */
public final class TestCluster {
    public static final String SYSTEM_NAMESPACE = "settle-system";

    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final Kind ACCESS_REVIEW =
            new Kind("authorization.k8s.io", "v1", "SubjectAccessReview", "subjectaccessreviews", false);
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final List<Agent<?>> AGENTS = new CopyOnWriteArrayList<>();
    private static final Map<String, KubeObject> JOBS = Collections.synchronizedMap(new LinkedHashMap<>());
    private static final Set<String> EARLIER_JOBS = ConcurrentHashMap.newKeySet();
    private static final LocalCluster SHARED = start();

    private final List<Behaviour.Script> scripts = new CopyOnWriteArrayList<>();
    private final String namespace;
    private final Path kubeconfig;

    private TestCluster() {
        namespace = newNamespace();
        kubeconfig = save(SHARED.controlPlane().kubeconfig(namespace));
    }

    /** Clears away what earlier tests left. */
    public static TestCluster fresh() {
        io(() -> {
            SHARED.controlPlane().startApiServer();
            SHARED.simulation().runWorkloads(false);
            EARLIER_JOBS.addAll(Sweep.clear(SHARED));
            return null;
        });
        EARLIER_JOBS.addAll(List.copyOf(JOBS.keySet()));
        JOBS.clear();
        AGENTS.clear();
        AGENTS.addAll(Features.agents());
        TestCluster cluster = new TestCluster();
        cluster.createNamespace(SYSTEM_NAMESPACE);
        cluster.addNodes(SandboxNodes.of(1, 2));
        SHARED.simulation().script(cluster::behaviour);
        SHARED.simulation().runWorkloads(true);
        return cluster;
    }

    /** Awaitility, with limits that suit a busy machine. */
    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(90)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(40));
    }

    /** An administrator's client. It is shared, so do not close it. */
    public Api api() {
        return SHARED.api();
    }

    /** An administrator's kubeconfig, whose context has this test's namespace. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** Variables that point settle at this cluster, with an agent image and a home of this test's own. */
    public Map<String, String> environment() {
        return Map.of(
                "KUBECONFIG", kubeconfig.toString(),
                "SETTLE_AGENT_IMAGE", Sandbox.AGENT_IMAGE,
                "HOME",
                        io(() -> Files.createDirectories(SHARED.folder().resolve(namespace)))
                                .toString());
    }

    public String namespace() {
        return namespace;
    }

    public String newNamespace() {
        return createNamespace("test-" + NAMES.incrementAndGet());
    }

    public String createNamespace(String name) {
        api().create(KubeObject.of(Kind.NAMESPACE.ref("", name)));
        api().apply(KubeObject.of(Simulation.SERVICE_ACCOUNT.ref(name, "default")), false);
        return name;
    }

    /** The object as it is now; it must exist. */
    public KubeObject get(Ref ref) {
        return api().get(ref).orElseThrow(() -> new AssertionError(ref + " does not exist"));
    }

    /** Waits until the object exists and passes the test. */
    public KubeObject awaitObject(Ref ref, Predicate<KubeObject> test) {
        return eventually()
                .until(() -> api().get(ref), found -> found.filter(test).isPresent())
                .orElseThrow();
    }

    public void awaitGone(Ref ref) {
        eventually().until(() -> api().get(ref), found -> found.isEmpty());
    }

    /** Replaces the nodes with those of {@link SandboxNodes#of}. */
    public void nodes(int controlPlanes, int workers) {
        api().list(Source.of(Kind.NODE)).forEach(node -> api().delete(node, false));
        addNodes(SandboxNodes.of(controlPlanes, workers));
    }

    /** Adds nodes such as {@code SandboxNodes.worker("gpu").withLabels(...)}. */
    public void addNodes(List<KubeObject> nodes) {
        SHARED.addNodes(nodes);
    }

    public void label(String node, Map<String, String> labels) {
        api().patch(Kind.NODE.ref("", node), "", Json.object("metadata", Map.of("labels", labels)));
    }

    /** The folder that agents see as this node's root. */
    public Path nodeFolder(String node) {
        return io(() -> SHARED.simulation().nodeFolder(node));
    }

    /** Lets pods run this agent, in place of settle's own of that name. */
    public void addAgent(Agent<?> agent) {
        AGENTS.add(0, agent);
    }

    /** Scripts the containers, but not the init containers, of matching pods. The latest script wins. */
    public void script(Predicate<KubeObject> pods, Behaviour behaviour) {
        script((pod, container) -> {
            boolean main = Json.items(pod.at("/spec/containers")).stream()
                    .anyMatch(spec -> spec.path("name").asText().equals(container));
            return main && pods.test(pod) ? behaviour : null;
        });
    }

    /** Scripts each container. Null leaves it to earlier scripts. */
    public void script(Behaviour.Script script) {
        scripts.add(0, script);
    }

    public void clearScripts() {
        scripts.clear();
    }

    public static Predicate<KubeObject> onNode(String node) {
        return pod -> pod.text("/spec/nodeName").equals(node);
    }

    /** While off, Jobs and pods stay as the test writes them. */
    public void simulate(boolean on) {
        SHARED.simulation().runWorkloads(on);
    }

    /** Every Job that was created in this test, deleted ones too, in order and as first seen. */
    public List<KubeObject> jobsCreated() {
        // A watch keeps order, so once it has shown this Job it has shown all earlier ones.
        JsonNode pod =
                Json.object("restartPolicy", "Never", "containers", List.of(Map.of("name", "c", "image", "none")));
        JsonNode spec = Json.object("managedBy", "settle.dev/nobody", "suspend", true, "template", Map.of("spec", pod));
        KubeObject marker = api().create(KubeObject.of(Kind.JOB.ref("kube-public", "marker"), "spec", spec));
        eventually().until(() -> JOBS.containsKey(marker.uid()));
        api().delete(marker, false);
        return List.copyOf(JOBS.values()).stream()
                .filter(job -> !job.namespace().equals(marker.namespace()) && !EARLIER_JOBS.contains(job.uid()))
                .toList();
    }

    public void stopApiServer() {
        io(() -> {
            SHARED.controlPlane().stopApiServer();
            return null;
        });
    }

    public void startApiServer() {
        io(() -> {
            SHARED.controlPlane().startApiServer();
            return null;
        });
    }

    /** For tests of how CRDs are installed. A test that leaves a foreign CRD of ours should end with this too. */
    public void deleteCrds() {
        Sweep.deleteCrds(api());
    }

    /** An RBAC rule, from words with commas between them: {@code rule("batch", "jobs", "get,list")}. */
    public static JsonNode rule(String groups, String resources, String verbs) {
        return Json.object(
                "apiGroups", List.of(groups.split(",", -1)),
                "resources", List.of(resources.split(",", -1)),
                "verbs", List.of(verbs.split(",", -1)));
    }

    /** The kubeconfig of a new user with only these rights: in this test's namespace, and everywhere. */
    public Path limitedUser(List<JsonNode> inNamespace, List<JsonNode> everywhere) {
        String account = "user-" + NAMES.incrementAndGet();
        api().create(KubeObject.of(Simulation.SERVICE_ACCOUNT.ref(namespace, account)));
        grant(account, new Kind(RBAC, "v1", "Role", "roles", true), inNamespace);
        grant(account, new Kind(RBAC, "v1", "ClusterRole", "clusterroles", false), everywhere);
        return kubeconfigFor(namespace, account);
    }

    /** The kubeconfig of a service account that exists. */
    public Path kubeconfigFor(String accountNamespace, String serviceAccount) {
        return save(SHARED.controlPlane().kubeconfigFor(accountNamespace, serviceAccount));
    }

    private void grant(String account, Kind role, List<JsonNode> rules) {
        if (rules.isEmpty()) {
            return;
        }
        Kind binding = new Kind(RBAC, "v1", role.name() + "Binding", role.singular() + "bindings", role.namespaced());
        api().create(KubeObject.of(role.ref(namespace, account), "rules", rules));
        api().create(KubeObject.of(
                binding.ref(namespace, account),
                "roleRef",
                Map.of("apiGroup", RBAC, "kind", role.name(), "name", account),
                "subjects",
                List.of(Map.of("kind", "ServiceAccount", "namespace", namespace, "name", account))));
        JsonNode rule = rules.get(0);
        JsonNode asked = Json.object(
                "namespace", role.namespaced() ? namespace : "",
                "group", rule.at("/apiGroups/0"),
                "resource", rule.at("/resources/0"),
                "verb", rule.at("/verbs/0"),
                "name", rule.at("/resourceNames/0").asText());
        KubeObject review = new KubeObject(
                ACCESS_REVIEW,
                Json.object(
                        "spec", Json.object(
                                "user", "system:serviceaccount:" + namespace + ":" + account,
                                "resourceAttributes", asked)));
        eventually().until(() -> api().create(review).at("/status/allowed").asBoolean());
    }

    private Behaviour behaviour(KubeObject pod, String container) {
        return scripts.stream()
                .map(script -> script.of(pod, container))
                .filter(behaviour -> behaviour != null)
                .findFirst()
                .orElse(Behaviour.USUAL);
    }

    private static Path save(String kubeconfig) {
        return io(
                () -> Files.writeString(SHARED.folder().resolve("kubeconfig-" + NAMES.incrementAndGet()), kubeconfig));
    }

    private static LocalCluster start() {
        LocalCluster cluster = io(() -> LocalCluster.start(
                Files.createTempDirectory("settle-test-"), AGENTS, System.getenv(), System.err::println));
        cluster.simulation().onJob(job -> JOBS.putIfAbsent(job.uid(), job));
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> io(() -> {
                    cluster.close();
                    return null;
                })));
        return cluster;
    }

    private static <T> T io(Callable<T> work) {
        try {
            return work.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
