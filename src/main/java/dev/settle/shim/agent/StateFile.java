package dev.settle.shim.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Names;
import dev.settle.host.Host;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The list of the shims in one install folder, in runtime-class-manager's format with three fields more.
 *
 * @param shims by the binary's name after {@code containerd-shim-}
 */
record StateFile(String folder, Map<String, Entry> shims) {
    static final String RCM_FOLDER = "/opt/rcm";
    static final String KWASM_FOLDER = "/opt/kwasm";

    /**
     * @param sha256 of the binary
     * @param shim the Shim that it belongs to; null, like what follows, if runtime-class-manager installed it
     * @param archiveSha256 of the download that it came from
     */
    record Entry(
            String sha256,
            String path,
            @Nullable String shim,
            @Nullable String handler,
            @Nullable String archiveSha256) {}

    static StateFile read(Host host, String folder) throws IOException {
        String path = pathIn(folder);
        Map<String, Entry> shims = new TreeMap<>();
        if (!host.has(path)) {
            return new StateFile(folder, shims);
        }
        try {
            for (Map.Entry<String, JsonNode> shim :
                    Json.parse(ConfigFile.readText(host, path)).path("shims").properties()) {
                if (!shim.getValue().path("sha256").asText().matches("([0-9a-fA-F]{2})+")) {
                    throw new IllegalArgumentException("the sha256 of " + shim.getKey() + " is not hex");
                }
                shims.put(shim.getKey(), Json.bind(shim.getValue(), Entry.class));
            }
        } catch (IllegalArgumentException e) {
            throw new IOException(path + " is damaged (" + e.getMessage() + "); repair or remove it", e);
        }
        return new StateFile(folder, shims);
    }

    private static String pathIn(String folder) {
        return folder + (folder.equals(KWASM_FOLDER) ? "/kwasm-lock.json" : "/rcm-lock.json");
    }

    /** Whether runtime-class-manager may have put programs there too. */
    boolean isInUsualFolder() {
        return folder.equals(RCM_FOLDER) || folder.equals(KWASM_FOLDER);
    }

    /** Made from the key, never taken from the entry, so that no entry can point the agent at another file. */
    String binary(String key) {
        return folder + "/bin/" + ShimArchive.PREFIX + (Names.isLabelValue(key) ? key : Names.unique(key));
    }

    /** The change that makes the file list these shims instead. */
    FileChange listing(Map<String, Entry> others) {
        return others.isEmpty()
                ? new FileChange.Deletion(pathIn(folder))
                : new FileChange.Text(pathIn(folder), Json.pretty(Json.object("shims", new TreeMap<>(others))));
    }
}
