package dev.settle.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Where the sandbox keeps its files, by the XDG rules. */
final class Folders {
    private Folders() {}

    static Path cache(Map<String, String> environment) {
        return base(environment, "XDG_CACHE_HOME", ".cache");
    }

    static Path state(Map<String, String> environment) {
        return base(environment, "XDG_STATE_HOME", ".local/state");
    }

    private static Path base(Map<String, String> environment, String variable, String belowHome) {
        String chosen = environment.getOrDefault(variable, "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (chosen.isEmpty() ? Path.of(home, belowHome) : Path.of(chosen))
                .resolve("settle")
                .toAbsolutePath();
    }

    /** Deletes a folder with all that is in it, following no link. */
    static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            PathUtils.deleteDirectory(folder);
        }
    }
}
