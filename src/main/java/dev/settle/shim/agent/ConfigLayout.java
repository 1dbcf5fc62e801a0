package dev.settle.shim.agent;

import dev.settle.host.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * containerd's config on one node, and the place in it where a runtime takes effect.
 *
 * @param files every file that may hold a runtime and may be edited
 * @param effective those of them in which a runtime takes effect
 * @param target where a new runtime goes; it may not exist yet
 * @param plugin the id that the CRI plugin has there
 * @param forgetsRunc whether naming a runtime there makes containerd drop its built-in one
 */
record ConfigLayout(
        ConfigFile root,
        List<ConfigFile> files,
        List<ConfigFile> effective,
        ConfigFile target,
        String plugin,
        boolean forgetsRunc) {

    private static final String MADE_BY_SETTLE =
            "# Made by settle, which removes this file with the last runtime in it.\n";
    private static final String BASE_TEMPLATE = "{{ template \"base\" . }}\n";
    private static final String K0S_DROP_INS = "/etc/k0s/containerd.d";

    static ConfigLayout read(Host host, Distro distro, ConfigFile root, ShimRequest request) throws IOException {
        int version = root.document().version().orElse(1);
        ContainerdVersion containerd = ContainerdVersion.of(request.containerdVersion());
        boolean two = version >= 3 || containerd.major() >= 2;
        if (distro == Distro.K0S && root.text().lines().anyMatch("# k0s_managed=true"::equals)) {
            return ofManagedK0s(host, root, root.document().version().orElse(two ? 3 : 2), request.shim());
        }
        List<ConfigFile> loaded = Imports.load(host, root, two || containerd.globsBesideTheFile());
        List<ConfigFile> files = new ArrayList<>(loaded);
        ConfigFile main = root;
        if (distro.rendersConfig()) {
            List<ConfigFile> templates = templates(host, root, version);
            main = templates.get(0);
            files.remove(0);
            files.addAll(templates);
        }
        String plugin = plugin(root.document(), version, two);
        List<ConfigFile> imported = loaded.subList(1, loaded.size());
        if (!two) {
            // containerd 1.x takes the whole CRI section from the last file that has one.
            ConfigFile last = imported.stream()
                    .filter(file -> file.document().has("plugins", plugin))
                    .reduce(main, (earlier, later) -> later);
            return new ConfigLayout(root, files, List.of(last), last, plugin, !last.template());
        }
        Optional<String> folder = Imports.dropInFolder(root).filter(found -> version >= 2);
        ConfigFile target = folder.isPresent() ? dropIn(files, folder.get(), request.shim(), version) : main;
        return new ConfigLayout(
                root, files, Stream.concat(Stream.of(main), imported.stream()).toList(), target, plugin, false);
    }

    /** k0s writes the root file itself, and merges its drop-ins by key for any containerd. */
    private static ConfigLayout ofManagedK0s(Host host, ConfigFile root, int version, String shim) throws IOException {
        List<ConfigFile> files = new ArrayList<>();
        for (String path : Imports.matching(host, K0S_DROP_INS + "/*.toml")) {
            files.add(ConfigFile.read(host, path));
        }
        String plugin = version >= 3 ? RuntimeTable.PLUGIN_V3 : RuntimeTable.PLUGIN_V2;
        return new ConfigLayout(root, files, files, dropIn(files, K0S_DROP_INS, shim, version), plugin, false);
    }

    /** The template in use comes first. A new one extends the distribution's own, and so follows its upgrades. */
    private static List<ConfigFile> templates(Host host, ConfigFile rendered, int version) throws IOException {
        String older = rendered.path() + ".tmpl";
        String newer = rendered.path().replace("config.toml", "config-v3.toml.tmpl");
        List<ConfigFile> templates = new ArrayList<>();
        for (String path : version >= 3 ? List.of(newer, older) : List.of(older, newer)) {
            if (host.has(path)) {
                templates.add(rendered.renderedFrom(path, ConfigFile.readText(host, path)));
            }
        }
        if (templates.isEmpty() || (version < 3 && templates.get(0).path().equals(newer))) {
            templates.add(0, rendered.renderedFrom(version >= 3 ? newer : older, MADE_BY_SETTLE + BASE_TEMPLATE));
        }
        return templates;
    }

    private static ConfigFile dropIn(List<ConfigFile> files, String folder, String shim, int version)
            throws IOException {
        String path = folder + "/settle-" + shim + ".toml";
        Optional<ConfigFile> existing =
                files.stream().filter(file -> file.path().equals(path)).findFirst();
        // A drop-in from before an upgrade of the root file would keep the older version's meaning.
        return existing.isPresent() && existing.get().document().version().equals(Optional.of(version))
                ? existing.get()
                : ConfigFile.of(path, MADE_BY_SETTLE + "version = " + version + "\n");
    }

    /** containerd 2 migrates an old file, and in doing so prefers what already stands under a newer id. */
    private static String plugin(ConfigDocument root, int version, boolean two) {
        if (version >= 3 || (two && root.has("plugins", RuntimeTable.PLUGIN_V3, "containerd"))) {
            return RuntimeTable.PLUGIN_V3;
        }
        boolean qualified = version == 2 || (two && root.has("plugins", RuntimeTable.PLUGIN_V2));
        return qualified ? RuntimeTable.PLUGIN_V2 : RuntimeTable.PLUGIN_V1;
    }

    /** Whether this is all that is left of a file that settle made. */
    static boolean isEmptyShell(String text) {
        String rest = text.startsWith(MADE_BY_SETTLE) ? text.substring(MADE_BY_SETTLE.length()) : "";
        return rest.equals(BASE_TEMPLATE) || rest.matches("version = \\d\\n");
    }

    /** Every runtime that is written down anywhere, including those that a distribution generates. */
    List<RuntimeTable> runtimes() {
        return Stream.concat(Stream.of(root), files.stream())
                .flatMap(file -> file.runtimes().stream())
                .toList();
    }
}
