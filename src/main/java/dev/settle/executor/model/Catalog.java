package dev.settle.executor.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.text.Prose;
import java.util.List;
import java.util.Optional;

/** The objects of one namespace that a Test can refer to, whether in a cluster or in files. */
public interface Catalog {
    List<KubeObject> executors();

    Optional<KubeObject> find(Kind kind, String name);

    /** The Executors that list this type. */
    default List<KubeObject> serving(String type) {
        return serving(executors(), type);
    }

    static List<KubeObject> serving(List<KubeObject> executors, String type) {
        return executors.stream()
                .filter(executor -> executor.spec(ExecutorSpec.class).types().contains(type))
                .toList();
    }

    /**
     * Follows every reference of a Test.
     *
     * @param request the run's own {@code executionRequest}
     * @throws CannotRun if one leads nowhere
     */
    default Definitions resolve(KubeObject test, JsonNode request) {
        KubeObject executor = executorOf(test);
        ObjectNode executorSpec = specOf(executor);
        String template = Text.first(
                request.path("jobTemplateReference").asText(),
                test.text("/spec/executionRequest/jobTemplateReference"),
                executor.text("/spec/jobTemplateReference"));
        if (!template.isEmpty()) {
            executorSpec.put("job_template", templateBody(template, executor.spec(ExecutorSpec.class)));
        }
        ObjectNode testSpec = specOf(test);
        String source = test.text("/spec/source");
        if (!source.isEmpty()) {
            ObjectNode content = specOf(require(Kinds.SOURCE, source));
            testSpec.set("content", Overlay.of(content, testSpec.path("content"), List.of("repository")));
        }
        return new Definitions(testSpec, test.labels(), executor.name(), executorSpec);
    }

    /** @throws CannotRun if the Template is missing, or is meant for something else */
    default String templateBody(String name, ExecutorSpec executor) {
        KubeObject template = require(Kinds.TEMPLATE, name);
        if (!template.text("/spec/type").equals(executor.typeName())) {
            throw new CannotRun(
                    "WrongTemplate",
                    template + " has the type \"" + template.text("/spec/type") + "\", and a " + executor.typeName()
                            + " executor needs one of its own type");
        }
        return template.text("/spec/body");
    }

    private KubeObject executorOf(KubeObject test) {
        String type = test.text("/spec/type");
        List<KubeObject> serving = serving(type);
        if (serving.size() > 1) {
            throw new CannotRun(
                    "TypeClaimedTwice", "the type " + type + " is claimed by " + names(serving) + "; keep it in one");
        } else if (serving.isEmpty()) {
            String seen = executors().isEmpty() ? "there are none" : "those seen are " + names(executors());
            throw new CannotRun(
                    "ExecutorNotFound",
                    "no Executor in namespace " + test.namespace() + " lists the type " + type + "; " + seen);
        }
        return serving.get(0);
    }

    private KubeObject require(Kind kind, String name) {
        return find(kind, name)
                .orElseThrow(
                        () -> new CannotRun(kind.name() + "NotFound", "there is no " + kind.name() + " named " + name));
    }

    private static ObjectNode specOf(KubeObject object) {
        return object.at("/spec") instanceof ObjectNode spec ? spec.deepCopy() : Json.object();
    }

    private static String names(List<KubeObject> objects) {
        return Prose.some(objects.stream().map(KubeObject::name).toList(), 20);
    }
}
