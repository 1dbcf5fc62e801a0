package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Names;
import dev.settle.executor.content.ContentAgent;
import dev.settle.executor.model.Content;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.Request;
import dev.settle.executor.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a test's pod mounts. Inline files come from a ConfigMap, so they need no init container and no agent. */
final class Volumes {
    private static final String DATA = "data-volume";
    private static final String FILES = "test-files";
    private static final int READ_AND_RUN = 0b101_101_101;

    private final Map<String, String> files = new TreeMap<>();
    private final String configMap;
    private final List<ObjectNode> volumes = new ArrayList<>();
    private final List<ObjectNode> forFetching = new ArrayList<>();
    private final List<ObjectNode> attached = new ArrayList<>();

    Volumes(Recipe recipe, Identity run) {
        Request request = recipe.request();
        if (recipe.content().type() == Content.Type.STRING) {
            files.put(ContentAgent.FILE, Text.first(recipe.content().data()));
        }
        if (Text.isSet(request.variablesFile())) {
            files.put("params-file", Text.first(request.variablesFile()));
        }
        if (request.scripted() && !recipe.executor().usesRunner()) {
            files.putAll(Scripts.files(request));
        }
        // Named after its content, so that one left by a crash is never taken for that of a changed Test.
        configMap = Names.unique(run.id() + "-files", files);

        forFetching.add(add(DATA, "emptyDir", Json.object(), Recipe.DATA));
        if (!recipe.certificateSecret().isEmpty()) {
            ObjectNode secret = Json.object("secretName", recipe.certificateSecret());
            forFetching.add(add("test-certificates", "secret", secret, ContentAgent.CERTIFICATES));
        }
        attach(request.envConfigMaps(), "configMap", "name");
        attach(request.envSecrets(), "secret", "secretName");
        if (!files.isEmpty()) {
            volumes.add(Json.object(
                    "name", FILES, "configMap", Json.object("name", configMap, "defaultMode", READ_AND_RUN)));
        }
    }

    private void attach(List<Request.Attachment> attachments, String source, String nameField) {
        for (Request.Attachment attachment : attachments) {
            if (attachment.mount()) {
                String name = Names.unique(attachment.objectName(), source);
                attached.add(add(
                        name,
                        source,
                        Json.object(nameField, attachment.objectName()),
                        Text.first(attachment.mountPath())));
            }
        }
    }

    /** Returns the mount. */
    private ObjectNode add(String name, String source, ObjectNode settings, String path) {
        volumes.add(Json.object("name", name, source, settings));
        return Json.object("name", name, "mountPath", path);
    }

    Map<String, String> files() {
        return files;
    }

    String configMap() {
        return configMap;
    }

    /** Those that a whole-Job template has not defined itself. */
    List<ObjectNode> missingFrom(JsonNode podSpec) {
        List<String> defined = Json.items(podSpec.path("volumes")).stream()
                .map(volume -> volume.path("name").asText())
                .toList();
        return volumes.stream()
                .filter(volume -> !defined.contains(volume.path("name").asText()))
                .toList();
    }

    List<ObjectNode> forFetching() {
        return forFetching;
    }

    List<ObjectNode> forTest() {
        List<ObjectNode> mounts = new ArrayList<>(forFetching);
        mounts.addAll(attached);
        return mounts;
    }

    /** Puts the inline files in place, if the container mounts /data. */
    void showFilesTo(ObjectNode container) {
        if (container.path("volumeMounts").findValuesAsText("mountPath").contains(Recipe.DATA)) {
            files.keySet()
                    .forEach(file -> container
                            .withArrayProperty("volumeMounts")
                            .add(Json.object("name", FILES, "mountPath", Recipe.DATA + "/" + file, "subPath", file)));
        }
    }
}
