package dev.settle.shim.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/** What one file of containerd's config means. */
final class ConfigDocument {
    private static final int NEWEST_VERSION = 4;

    private final TomlTable root;

    private ConfigDocument(TomlTable root) {
        this.root = root;
    }

    /** @param name for the error, which gives a position and no text: the file may hold registry passwords */
    static ConfigDocument parse(String name, String text) throws IOException {
        TomlParseResult result = Toml.parse(text);
        if (result.hasErrors()) {
            throw new IOException(
                    name + " is not valid TOML at " + result.errors().get(0).position());
        }
        Object version = result.get("version");
        if (version != null && !(version instanceof Long)) {
            throw new IOException(name + " has a version that is not a whole number; write it as in version = 2");
        } else if (version instanceof Long number && (number < 1 || number > NEWEST_VERSION)) {
            throw new IOException(name + " has config version " + version + "; settle knows 1 to " + NEWEST_VERSION);
        }
        return new ConfigDocument(result);
    }

    Optional<Integer> version() {
        return root.get("version") instanceof Long number ? Optional.of(number.intValue()) : Optional.empty();
    }

    List<String> imports() {
        return root.get("imports") instanceof TomlArray array
                ? array.toList().stream().map(String::valueOf).toList()
                : List.of();
    }

    Optional<String> socket() {
        return text("plugins", "io.containerd.server.v1.grpc", "address").or(() -> text("grpc", "address"));
    }

    Optional<String> defaultRuntime(String plugin) {
        return text("plugins", plugin, "containerd", "default_runtime_name");
    }

    boolean has(String... key) {
        return at(root, key) != null;
    }

    /** Under every id that the CRI plugin has had, whether or not this file's version gives it effect. */
    List<RuntimeTable> runtimes() {
        List<RuntimeTable> found = new ArrayList<>();
        for (String plugin : RuntimeTable.PLUGINS) {
            if (at(root, "plugins", plugin, "containerd", "runtimes") instanceof TomlTable runtimes) {
                for (String name : runtimes.keySet()) {
                    Map<String, String> options = new HashMap<>();
                    if (at(runtimes, name, "options") instanceof TomlTable table) {
                        values(table).forEach((key, value) -> options.put(Toml.joinKeyPath(key), value));
                    }
                    String type = at(runtimes, name, "runtime_type") instanceof String text ? text : "";
                    found.add(new RuntimeTable(plugin, name, type, options));
                }
            }
        }
        return found;
    }

    /** Every setting outside these runtimes. */
    Map<List<String>, String> apartFrom(Collection<RuntimeTable> runtimes) {
        Map<List<String>, String> values = values(root);
        values.keySet().removeIf(key -> runtimes.stream().anyMatch(runtime -> runtime.covers(key)));
        return values;
    }

    private static Map<List<String>, String> values(TomlTable table) {
        Map<List<String>, String> values = new HashMap<>();
        for (Map.Entry<List<String>, Object> entry : table.entryPathSet()) {
            Object value = entry.getValue();
            values.put(
                    entry.getKey(),
                    value instanceof TomlArray array
                            ? array.toJson()
                            : value.getClass().getSimpleName() + " " + value);
        }
        return values;
    }

    private Optional<String> text(String... key) {
        return at(root, key) instanceof String text && !text.isEmpty() ? Optional.of(text) : Optional.empty();
    }

    private static @Nullable Object at(TomlTable start, String... key) {
        Object value = start;
        for (String name : key) {
            value = value instanceof TomlTable table ? table.get(List.of(name)) : null;
        }
        return value;
    }
}
