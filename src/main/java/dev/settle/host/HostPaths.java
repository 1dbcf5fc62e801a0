package dev.settle.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** Path resolution under another root. The kernel would follow an absolute link out of it, into the pod. */
final class HostPaths {
    private static final int LINK_LIMIT = 40;

    private HostPaths() {}

    /** The result holds no link and never leaves the root. It need not exist. */
    static Path resolve(Path root, String absolutePath) throws IOException {
        if (!absolutePath.startsWith("/") || absolutePath.indexOf('\0') >= 0) {
            throw new IOException("\"" + absolutePath + "\" is not an absolute path");
        }
        Deque<Path> rest = new ArrayDeque<>();
        prepend(Path.of(absolutePath), rest);
        Path current = root;
        int links = 0;
        while (!rest.isEmpty()) {
            Path next = current.resolve(rest.removeFirst()).normalize();
            if (!next.startsWith(root)) {
                continue;
            }
            if (next.equals(root) || !Files.isSymbolicLink(next)) {
                current = next;
            } else if (++links > LINK_LIMIT) {
                throw new IOException(absolutePath + " leads through too many symbolic links");
            } else {
                Path target = Files.readSymbolicLink(next);
                prepend(target, rest);
                current = target.isAbsolute() ? root : current;
            }
        }
        return current;
    }

    private static void prepend(Path path, Deque<Path> names) {
        for (int i = path.getNameCount() - 1; i >= 0; i--) {
            names.addFirst(path.getName(i));
        }
    }
}
