package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.host.AgentRunner;
import dev.settle.job.AgentPod;
import dev.settle.kubebench.agent.CleanupAgent;
import dev.settle.kubebench.agent.CleanupRequest;
import dev.settle.kubebench.agent.CreateAgent;
import dev.settle.kubebench.agent.CreateRequest;
import dev.settle.kubebench.agent.ReportAgent;
import dev.settle.kubebench.agent.TaskScope;
import dev.settle.kubebench.model.Containers;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The containers that run settle's agent for an experiment, and the requests that they carry. */
record AgentContainers(Experiment experiment) {
    private static final Pattern KUBEBENCH_IMAGE =
            Pattern.compile("|.*kubebench[-/](workflow-agent|controller)([:@].*)?");
    private static final Pattern HOLDS_SECRET = Pattern.compile("kind[\"']?\\s*:\\s*[\"']?Secret\\b");
    private static final String SECRET_KEY = "manifest";

    /** Kubebench's own agent image, or none at all: either stands for settle's. */
    static boolean isKubebenchs(String image) {
        return KUBEBENCH_IMAGE.matcher(image).matches();
    }

    /** An image with settle in it that the spec names. */
    static Optional<String> ownImage(KubebenchSpec spec) {
        return given(spec).map(container -> container.path("image").asText()).filter(image -> !isKubebenchs(image));
    }

    private static Optional<JsonNode> given(KubebenchSpec spec) {
        return Optional.ofNullable(spec.workflowAgent())
                .map(KubebenchSpec.WorkflowAgent::container)
                .filter(JsonNode::isObject);
    }

    private String image() {
        return ownImage(experiment.spec()).orElse(Objects.requireNonNullElse(experiment.agentImage(), ""));
    }

    ObjectNode base() {
        ObjectNode container =
                given(experiment.spec()).<ObjectNode>map(JsonNode::deepCopy).orElseGet(Json::object);
        return container.put("image", image());
    }

    ObjectNode creating(Task task, Task.Resource resource, List<String> variables, Values outputs) {
        Task.Options options = resource.settings();
        List<JsonNode> mounts = new ArrayList<>();
        resource.volumeMounts().forEach(mount -> mounts.add(withinExperiment(mount)));
        if (options.mountManagedVolumes()) {
            mounts.addAll(experiment.managedMounts());
        }
        Map<String, String> files = new TreeMap<>();
        if (experiment.engine() == Engine.JOBS) {
            outputs.parameters().forEach(output -> output.file().ifPresent(file -> files.put(output.name(), file)));
        }
        Optional<KubeObject> secret = secret(task);
        Kind owner = experiment.engine() == Engine.ARGO ? Kubebench.WORKFLOW : Kubebench.KIND;
        CreateRequest request = new CreateRequest(
                scope(task),
                secret.isPresent() ? null : resource.manifest(),
                resource.manifest() == null ? pathOf(resource) : null,
                variables,
                new CreateRequest.Owner(
                        owner.apiVersion(),
                        owner.name(),
                        experiment.engine() == Engine.ARGO
                                ? Tags.of(Tags.NAME)
                                : experiment.job().name()),
                options.copies(),
                new CreateRequest.Wiring(
                        experiment.volumesFor(mounts),
                        mounts,
                        !(experiment.sharesFiles() && options.mountManagedVolumes()),
                        experiment.queue()),
                options.autoWatch(),
                experiment.spec().metricsOf(task.name()),
                files);
        ObjectNode container = running(base(), CreateAgent.NAME, request);
        secret.ifPresent(found -> Containers.addVariables(
                container,
                List.of(Json.object(
                        "name", CreateRequest.MANIFEST_VARIABLE,
                        "valueFrom",
                        Json.object("secretKeyRef", Json.object("name", found.name(), "key", SECRET_KEY))))));
        return container;
    }

    /** As in Kubebench, a managed volume that the user mounts shows only this experiment's folder. */
    private JsonNode withinExperiment(JsonNode mount) {
        JsonNode name = mount.path("name");
        if (!name.equals(experiment.experimentVolume().path("name"))
                && !name.equals(experiment.workflowVolume().path("name"))) {
            return mount;
        }
        String below = mount.path("subPath").asText();
        return mount.<ObjectNode>deepCopy().put("subPath", experiment.id() + (below.isEmpty() ? "" : "/" + below));
    }

    /** It uses only what is known from the start, since the tasks that give outputs may never have run. */
    ObjectNode cleaning(Task task, Task.Resource resource) {
        Map<String, String> known = experiment.variables(task.in(), Map.of());
        String manifest = resource.manifest();
        CleanupRequest request = new CleanupRequest(
                scope(task),
                manifest == null ? List.of() : CleanupRequest.typesIn(Tags.parse(manifest, "manifest", known)),
                manifest == null ? Tags.fill(pathOf(resource), known) : null,
                resource.settings().autoDelete());
        ObjectNode container = (ObjectNode) Tags.fill(base(), known);
        return running(container, CleanupAgent.NAME, request);
    }

    ObjectNode reporting(ObjectNode container, Reporter reporter) {
        container.put("image", image());
        // As variables, so that both the engine's variables and the kubelet's work in them.
        container
                .withArrayProperty("env")
                .add(Containers.variable(ReportAgent.INPUT, reporter.flag(Reporter.INPUT)))
                .add(Containers.variable(ReportAgent.OUTPUT, reporter.flag(Reporter.OUTPUT)));
        return running(container, ReportAgent.NAME, new ReportAgent.Request(experiment.id()));
    }

    /** A manifest with a Secret in it must not show in a Job or a Workflow, which more people may read. */
    Optional<KubeObject> secret(Task task) {
        String name = Names.unique(experiment.job().name() + "-" + task.name(), experiment.id());
        return task.creates()
                .map(Task.Resource::manifest)
                .filter(HOLDS_SECRET.asPredicate())
                .map(manifest -> KubeObject.of(
                        Kind.SECRET.ref(experiment.job().namespace(), name),
                        "immutable",
                        true,
                        "stringData",
                        Map.of(SECRET_KEY, manifest)))
                .map(experiment::owning);
    }

    private static String pathOf(Task.Resource resource) {
        return Objects.requireNonNull(resource.manifestFrom()).path();
    }

    private TaskScope scope(Task task) {
        return new TaskScope(experiment.job().namespace(), experiment.id(), task.name());
    }

    private ObjectNode running(ObjectNode container, String agent, Object request) {
        ObjectNode own = AgentPod.container(image(), agent, request);
        // Braces written as a JSON escape are not Argo's to fill in, so no value can break the request.
        String json = own.at("/env/0/value").asText().replace("{{", "{\\u007b");
        container.put("name", Kubebench.MAIN).remove(List.of("command", "terminationMessagePath"));
        container.set("args", own.get("args"));
        container.set("terminationMessagePolicy", own.get("terminationMessagePolicy"));
        container.withArrayProperty("env").add(Containers.variable(AgentRunner.REQUEST_VARIABLE, json));
        if (experiment.engine() == Engine.ARGO) {
            // Without a command, Argo would have to ask the registry for the image's entrypoint.
            container.set("command", Json.array(List.of("settle")));
        }
        return container;
    }
}
