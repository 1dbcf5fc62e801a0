package dev.settle.shim.agent;

import dev.settle.host.Causes;
import dev.settle.host.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Removes what belongs to a Shim. Finding nothing is a success, so that a repeat or a failed install can be cleared. */
record Uninstall(ShimRequest request, Host host, Cri cri, Transaction transaction) {
    private static final String NOTHING = "nothing of this shim is installed";

    String run() throws IOException {
        Containerd containerd;
        try {
            containerd = Containerd.find(host, cri, request);
        } catch (IOException e) {
            // The same trouble may well be why the install never happened.
            if (Footprint.find(host, request, List.of()).isEmpty()) {
                host.log(Causes.of(e));
                return NOTHING;
            }
            throw e;
        }
        ConfigLayout layout = containerd.config();
        Footprint footprint = Footprint.find(host, request, layout.runtimes());
        if (footprint.isEmpty()) {
            return NOTHING;
        }
        Map<String, String> gone = new TreeMap<>();
        layout.runtimes().stream().filter(footprint::owns).forEach(runtime -> gone.put(runtime.name(), ""));
        for (ConfigFile file : layout.effective()) {
            if (file.document()
                    .defaultRuntime(layout.plugin())
                    .filter(gone::containsKey)
                    .isPresent()) {
                throw new IOException(file.path() + " makes this shim containerd's default runtime; change that first");
            }
        }
        List<FileChange> changes = new ArrayList<>(new ConfigEdit(layout, footprint::owns).uninstall());
        Service service = changes.isEmpty() ? null : Service.of(host, containerd);
        changes.addAll(footprint.removal(host));
        transaction.run(request, changes, service, gone);
        return service == null
                ? "removed the binary; containerd's config did not name it"
                : "removed runtime " + String.join(", ", gone.keySet()) + " and restarted containerd";
    }
}
