package dev.settle.shim.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Asks a running containerd what the kubelet would. */
interface Cri {
    /**
     * The type of each runtime that the CRI plugin has loaded, by handler.
     *
     * @throws NotLoaded if containerd runs without the plugin, which waiting will not change
     * @throws IOException if there is no answer yet
     */
    Map<String, String> runtimes(Path socket) throws IOException;

    /** containerd starts, and systemd calls it active, even when a plugin has refused its config. */
    final class NotLoaded extends IOException {
        private static final long serialVersionUID = 1L;

        NotLoaded() {
            super("containerd runs, but its CRI plugin did not load");
        }
    }
}
