package dev.settle.shim.agent;

import dev.settle.host.Downloads;
import dev.settle.host.Host;
import dev.settle.host.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;

/** An install or an upgrade. Everything is checked, downloaded and planned before the node is touched. */
record Install(ShimRequest request, Host host, Cri cri, Transaction transaction) {

    String run() throws IOException {
        ContainerdVersion.requireUsable(request.containerdVersion());
        Containerd containerd = Containerd.find(host, cri, request);
        Footprint footprint = Footprint.find(host, request, containerd.config().runtimes());
        requireFreeHandler(containerd, footprint);
        Footprint.Slot slot = footprint.destination(host);
        List<FileChange> config = new ConfigEdit(containerd.config(), footprint::owns).install(request, slot.binary());
        // The config may have been written by an installer that never got as far as the restart.
        boolean loaded =
                host.simulated() || slot.binary().equals(containerd.running().get(request.handler()));
        Service service = config.isEmpty() && loaded ? null : Service.of(host, containerd);

        Path scratch = Files.createTempDirectory("settle-shim");
        Path archive = scratch.resolve("archive");
        Path binary = scratch.resolve("binary");
        try {
            String present = FileChange.digestOf(host.path(slot.binary()));
            StateFile.Entry entry = entry(slot, present, archive, binary);
            List<FileChange> changes = new ArrayList<>();
            if (Files.exists(binary)
                    && !(entry.sha256().equals(present) && Files.isExecutable(host.path(slot.binary())))) {
                changes.add(new FileChange.Program(slot.binary(), binary, entry.sha256()));
            }
            boolean newBinary = !changes.isEmpty();
            changes.addAll(config);
            changes.addAll(footprint.replacement(host, slot, entry));
            if (!changes.isEmpty() || service != null) {
                transaction.run(request, changes, service, Map.of(request.handler(), slot.binary()));
            }
            String runtime = "runtime " + request.handler() + " (" + slot.binary() + ")";
            if (service != null) {
                return "installed " + runtime + " and restarted containerd";
            }
            return newBinary
                    ? "replaced the binary of " + runtime + "; no restart was needed"
                    : runtime + " is in place";
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
    }

    /** Downloads and unpacks, unless the binary on the node is known to come from the archive that is asked for. */
    private StateFile.Entry entry(Footprint.Slot slot, String present, Path archive, Path binary) throws IOException {
        String pinned = request.sha256();
        Optional<String> known = slot.entry()
                .filter(entry -> entry.sha256().equals(present))
                .map(StateFile.Entry::archiveSha256)
                .filter(digest -> digest.equalsIgnoreCase(pinned));
        if (known.isPresent() && Files.isExecutable(host.path(slot.binary()))) {
            return new StateFile.Entry(present, slot.binary(), request.shim(), request.handler(), known.get());
        }
        String url = Objects.requireNonNull(request.url());
        host.log("downloading " + Downloads.printable(url));
        Downloads.fetch(host, url, pinned, ShimArchive.DOWNLOAD_LIMIT, archive);
        ShimArchive.extract(archive, request.shim(), request.handler(), binary);
        if (!host.simulated()) {
            Elf.requireFor(System.getProperty("os.arch"), binary);
        }
        return new StateFile.Entry(
                Sha256.of(binary), slot.binary(), request.shim(), request.handler(), Sha256.of(archive));
    }

    private void requireFreeHandler(Containerd containerd, Footprint footprint) throws IOException {
        String handler = request.handler();
        Map<String, String> others = new HashMap<>(Map.of("runc", "io.containerd.runc.v2"));
        others.putAll(containerd.running());
        others.entrySet().removeIf(runtime -> footprint.owns(runtime.getKey(), runtime.getValue()));
        containerd.config().runtimes().stream()
                .filter(runtime -> !footprint.owns(runtime))
                .forEach(runtime -> others.put(runtime.name(), runtime.type()));
        if (others.containsKey(handler)) {
            throw new IOException("containerd already has a runtime named " + handler + " (" + others.get(handler)
                    + ") that does not belong to this Shim; choose another handler");
        }
    }
}
