package dev.settle.shim.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Plans the changes to containerd's config, and parses each result to see that it changes nothing else. */
final class ConfigEdit {
    private static final String RUNC = "runc";
    private static final String RUNC_TYPE = "io.containerd.runc.v2";
    private static final String RUNC_LABEL = "runc, which containerd 1.x forgets once another runtime is named";

    private final ConfigLayout layout;
    private final Predicate<RuntimeTable> owned;

    /** @param owned tells the runtimes that belong to the Shim */
    ConfigEdit(ConfigLayout layout, Predicate<RuntimeTable> owned) {
        this.layout = layout;
        this.owned = owned;
    }

    /** None if the runtime is already there and takes effect, whoever wrote it. */
    List<FileChange> install(ShimRequest request, String binary) throws IOException {
        String block = ConfigText.block(request.shim(), layout.plugin(), request.handler(), binary, request.options());
        RuntimeTable wanted =
                ConfigDocument.parse("the runtime's options", block).runtimes().get(0);
        List<RuntimeTable> present =
                layout.files().stream().flatMap(file -> ownedIn(file).stream()).toList();
        if (present.equals(List.of(wanted))
                && layout.effective().stream().anyMatch(file -> file.runtimes().contains(wanted))) {
            return List.of();
        }
        ConfigFile target = layout.target();
        List<FileChange> changes = removeFromAllBut(target.path());
        List<RuntimeTable> old = ownedIn(target);
        String added =
                (layout.forgetsRunc() && namesNoOtherRuntime(target, old) ? runcBlock(layout.plugin()) : "") + block;
        List<RuntimeTable> ours =
                new ArrayList<>(ConfigDocument.parse(target.path(), added).runtimes());
        ours.addAll(old);
        ConfigDocument result = verified(target, cut(target.documentText(), old) + added, ours);
        if (!result.runtimes().contains(wanted)) {
            throw cannotEdit(target);
        }
        changes.add(new FileChange.Text(target.path(), cut(target.text(), old) + added));
        return changes;
    }

    List<FileChange> uninstall() throws IOException {
        return removeFromAllBut("");
    }

    private List<FileChange> removeFromAllBut(String keptPath) throws IOException {
        List<FileChange> changes = new ArrayList<>();
        for (ConfigFile file : layout.files()) {
            List<RuntimeTable> old = new ArrayList<>(ownedIn(file));
            if (old.isEmpty() || file.path().equals(keptPath)) {
                continue;
            }
            idleRunc(file, old).ifPresent(old::add);
            if (verified(file, cut(file.documentText(), old), old).runtimes().stream()
                    .anyMatch(old::contains)) {
                throw cannotEdit(file);
            }
            String rest = cut(file.text(), old);
            changes.add(
                    ConfigLayout.isEmptyShell(rest)
                            ? new FileChange.Deletion(file.path())
                            : new FileChange.Text(file.path(), rest));
        }
        return changes;
    }

    private List<RuntimeTable> ownedIn(ConfigFile file) {
        return file.runtimes().stream().filter(owned).toList();
    }

    private boolean namesNoOtherRuntime(ConfigFile file, List<RuntimeTable> old) {
        return file.runtimes().stream()
                .allMatch(other -> old.contains(other) || !other.plugin().equals(layout.plugin()));
    }

    /** The runc that settle added, if nobody has changed it and nothing else needs it. */
    private static Optional<RuntimeTable> idleRunc(ConfigFile file, List<RuntimeTable> leaving) {
        String plugin = leaving.get(0).plugin();
        RuntimeTable runc = new RuntimeTable(plugin, RUNC, RUNC_TYPE, Map.of());
        List<RuntimeTable> staying = file.runtimes().stream()
                .filter(other -> other.plugin().equals(plugin) && !leaving.contains(other))
                .toList();
        return Optional.of(runc)
                .filter(ours -> staying.equals(List.of(ours)) && file.text().contains(runcBlock(plugin) + "\n"));
    }

    private static String runcBlock(String plugin) {
        return ConfigText.block(RUNC_LABEL, plugin, RUNC, RUNC_TYPE, Map.of());
    }

    private static String cut(String text, List<RuntimeTable> runtimes) {
        String rest = text;
        for (RuntimeTable runtime : runtimes) {
            rest = ConfigText.without(rest, runtime);
        }
        return rest;
    }

    private static ConfigDocument verified(ConfigFile file, String edited, List<RuntimeTable> ours) throws IOException {
        ConfigDocument result =
                ConfigDocument.parse("nothing was changed, because after the edit " + file.path(), edited);
        if (!result.apartFrom(ours).equals(file.document().apartFrom(ours))) {
            throw cannotEdit(file);
        }
        return result;
    }

    private static IOException cannotEdit(ConfigFile file) {
        return new IOException("cannot change the runtime in " + file.path()
                + " without touching other settings; write it as a [table] of its own, or remove it by hand");
    }
}
