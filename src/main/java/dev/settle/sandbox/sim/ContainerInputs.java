package dev.settle.sandbox.sim;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.host.Host;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables and files that a kubelet would give a container. */
record ContainerInputs(Api api, KubeObject pod, JsonNode container) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

    Map<String, String> environment() throws IOException {
        Map<String, String> environment = new HashMap<>();
        for (JsonNode source : container.path("envFrom")) {
            Map<String, byte[]> data = source.has("secretRef")
                    ? data(Kind.SECRET, source.path("secretRef"))
                    : data(Kind.CONFIG_MAP, source.path("configMapRef"));
            data.forEach((key, value) -> environment.put(source.path("prefix").asText() + key, text(value)));
        }
        for (JsonNode variable : container.path("env")) {
            Optional<String> value = variable.has("valueFrom")
                    ? resolve(variable.path("valueFrom"))
                    : Optional.of(expand(variable.path("value").asText(), environment));
            value.ifPresent(text -> environment.put(variable.path("name").asText(), text));
        }
        return environment;
    }

    /** ConfigMaps and Secrets become files; any other volume is an empty folder. */
    void mountVolumes(Host host) throws IOException {
        for (JsonNode mount : container.path("volumeMounts")) {
            for (JsonNode volume : pod.at("/spec/volumes")) {
                if (volume.path("name").equals(mount.path("name"))) {
                    mount(files(volume), mount, host);
                }
            }
        }
    }

    private static void mount(Map<String, byte[]> files, JsonNode mount, Host host) throws IOException {
        String mountPath = mount.path("mountPath").asText();
        byte[] single = files.get(mount.path("subPath").asText());
        if (single != null) {
            write(host.path(mountPath), single);
            return;
        }
        Files.createDirectories(host.path(mountPath));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            write(host.path(mountPath + "/" + file.getKey()), file.getValue());
        }
    }

    private static void write(Path file, byte[] content) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, content);
    }

    private Map<String, byte[]> files(JsonNode volume) throws IOException {
        if (!volume.has("secret") && !volume.has("configMap")) {
            return Map.of();
        }
        JsonNode source = volume.path(volume.has("secret") ? "secret" : "configMap");
        Map<String, byte[]> data = data(volume.has("secret") ? Kind.SECRET : Kind.CONFIG_MAP, source);
        if (!source.has("items")) {
            return data;
        }
        Map<String, byte[]> files = new HashMap<>();
        for (JsonNode item : source.path("items")) {
            byte[] content = data.get(item.path("key").asText());
            if (content != null) {
                files.put(item.path("path").asText(), content);
            }
        }
        return files;
    }

    private Optional<String> resolve(JsonNode from) throws IOException {
        if (from.has("secretKeyRef")) {
            return key(Kind.SECRET, from.path("secretKeyRef"));
        } else if (from.has("configMapKeyRef")) {
            return key(Kind.CONFIG_MAP, from.path("configMapKeyRef"));
        }
        return Optional.of(
                pod.text("/" + from.at("/fieldRef/fieldPath").asText().replace('.', '/')));
    }

    private Optional<String> key(Kind kind, JsonNode reference) throws IOException {
        String key = reference.path("key").asText();
        byte[] value = data(kind, reference).get(key);
        if (value == null && !reference.path("optional").asBoolean()) {
            throw new IOException("couldn't find key " + key + " in " + kind.name() + " " + pod.namespace() + "/"
                    + reference.path("name").asText());
        }
        return Optional.ofNullable(value).map(ContainerInputs::text);
    }

    private Map<String, byte[]> data(Kind kind, JsonNode reference) throws IOException {
        String name = reference
                .path(reference.has("secretName") ? "secretName" : "name")
                .asText();
        Optional<KubeObject> found = api.get(kind.ref(pod.namespace(), name));
        if (found.isEmpty() && !reference.path("optional").asBoolean()) {
            throw new IOException(kind.singular() + " \"" + name + "\" not found");
        }
        Map<String, byte[]> data = new HashMap<>();
        found.ifPresent(object -> {
            boolean secret = kind.equals(Kind.SECRET);
            Json.strings(object.at("/data"))
                    .forEach((key, value) -> data.put(key, value.getBytes(StandardCharsets.UTF_8)));
            Json.strings(object.at(secret ? "/data" : "/binaryData"))
                    .forEach((key, value) -> data.put(key, Base64.getDecoder().decode(value)));
        });
        return data;
    }

    /** {@code $(NAME)} is an earlier variable, if there is one, and {@code $$} is a dollar sign. */
    private static String expand(String value, Map<String, String> earlier) {
        return REFERENCE
                .matcher(value)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null ? "$" : earlier.getOrDefault(match.group(1), match.group())));
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
