package dev.settle.queue.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The file systems of a container.
 *
 * @param lines as in Linux's mountinfo, where a later mount hides an earlier one
 */
public record Mounts(List<String> lines) {
    private static final Path MOUNT_INFO = Path.of("/proc/self/mountinfo");

    public static Mounts ofThisProcess() throws IOException {
        return new Mounts(Files.exists(MOUNT_INFO) ? Files.readAllLines(MOUNT_INFO) : List.of());
    }

    /** Whether a file is in the container's own layer, in an emptyDir or in memory. */
    public boolean endsWithPod(Path file) {
        boolean passing = false;
        for (String line : lines) {
            String[] fields = line.split(" ", -1);
            if (file.normalize().startsWith(fields[4].replace("\\040", " "))) {
                passing = fields[4].equals("/")
                        || fields[3].contains("kubernetes.io~empty-dir")
                        || line.contains(" - tmpfs ");
            }
        }
        return passing;
    }
}
