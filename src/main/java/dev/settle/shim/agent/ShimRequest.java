package dev.settle.shim.agent;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one node is asked to do about one Shim.
 *
 * @param shim the Shim's name
 * @param handler the name that containerd is to know the runtime by
 * @param url a gzip tar that holds the binary; an uninstall needs none
 * @param sha256 of the archive
 * @param options the runtime's options, each value a TOML literal
 * @param installDir holds {@code bin} and the state files
 * @param configPath containerd's config; null to find it
 * @param containerdVersion the node's {@code containerRuntimeVersion}, or empty
 */
public record ShimRequest(
        Operation operation,
        String shim,
        String handler,
        @Nullable String url,
        @Nullable String sha256,
        Map<String, String> options,
        String installDir,
        @Nullable String configPath,
        String containerdVersion) {

    public enum Operation {
        INSTALL,
        UNINSTALL
    }
}
