package dev.settle.shim.agent;

import java.util.List;
import java.util.Map;

/**
 * One runtime in containerd's config.
 *
 * @param plugin the id of the CRI plugin that it stands under
 * @param type its {@code runtime_type}, which for a shim is the binary's path
 * @param options by dotted key, in a form that is equal whenever the TOML values are
 */
record RuntimeTable(String plugin, String name, String type, Map<String, String> options) {
    static final String PLUGIN_V1 = "cri";
    static final String PLUGIN_V2 = "io.containerd.grpc.v1.cri";
    static final String PLUGIN_V3 = "io.containerd.cri.v1.runtime";
    static final List<String> PLUGINS = List.of(PLUGIN_V3, PLUGIN_V2, PLUGIN_V1);

    /** Whether a key is this runtime's table, or lies inside it. */
    boolean covers(List<String> key) {
        List<String> own = List.of("plugins", plugin, "containerd", "runtimes", name);
        return key.size() >= own.size() && key.subList(0, own.size()).equals(own);
    }
}
