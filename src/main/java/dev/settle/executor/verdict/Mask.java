package dev.settle.executor.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.executor.model.RunStatus.SecretUse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Hides a test's secret values in what it prints. */
public final class Mask {
    public static final Mask NONE = new Mask(List.of(), List.of());

    /** Hiding a shorter value would blot out ordinary text, and so give the value away. */
    private static final int SHORTEST = 4;

    private static final Pattern COLOURS = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");

    private final List<String> values;
    private final List<String> unread;

    /** @param unread the names of Secrets whose values are not known */
    public Mask(List<String> values, List<String> unread) {
        // Logs are read line by line, so each line of a value is hidden by itself.
        this.values = values.stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST)
                .distinct()
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
        this.unread = List.copyOf(unread);
    }

    public static Mask read(Api api, String namespace, List<SecretUse> uses) {
        List<String> values = new ArrayList<>();
        List<String> unread = new ArrayList<>();
        Map<String, Optional<KubeObject>> secrets = new HashMap<>();
        for (SecretUse use : uses) {
            try {
                Optional<KubeObject> secret =
                        secrets.computeIfAbsent(use.name(), name -> api.get(Kind.SECRET.ref(namespace, name)));
                secret.ifPresent(found -> values.addAll(valuesOf(found, use)));
                // The container could not have started without it, so it was deleted since.
                if (secret.isEmpty() && !use.optional()) {
                    unread.add(use.name());
                }
            } catch (ApiException e) {
                if (!e.isForbidden()) {
                    throw e;
                }
                unread.add(use.name());
            }
        }
        return new Mask(values, unread.stream().distinct().toList());
    }

    private static List<String> valuesOf(KubeObject secret, SecretUse use) {
        return secret.at("/data").properties().stream()
                .filter(entry -> use.key() == null || entry.getKey().equals(use.key()))
                .map(Map.Entry::getValue)
                .map(JsonNode::asText)
                .map(encoded -> new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8))
                .toList();
    }

    /** The Secrets that are gone or may not be read. Unless there are none, masked text is not safe to keep. */
    public List<String> unread() {
        return unread;
    }

    /** Colour codes go too: they are noise outside a terminal, and one could split a value. */
    public String hide(String text) {
        String hidden = COLOURS.matcher(text).replaceAll("");
        for (String value : values) {
            hidden = hidden.replace(value, "***");
        }
        return hidden;
    }
}
