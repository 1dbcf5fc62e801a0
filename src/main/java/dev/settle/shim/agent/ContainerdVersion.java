package dev.settle.shim.agent;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a node's {@code containerRuntimeVersion} tells. An empty one is taken for 1.x, which needs more care. */
final class ContainerdVersion {
    private static final Pattern VERSION = Pattern.compile("(?:containerd://)?v?(\\d{1,4})\\.(\\d{1,4}).*");
    private static final int FIRST_WITH_SHIM_PATHS = 6;

    private ContainerdVersion() {}

    static boolean isTwoOrLater(String reported) {
        Matcher version = VERSION.matcher(reported);
        return version.matches() && Integer.parseInt(version.group(1)) >= 2;
    }

    static void requireUsable(String reported) throws IOException {
        if (reported.contains("://") && !reported.startsWith("containerd://")) {
            throw new IOException("this node runs " + reported + ", and a shim needs containerd");
        }
        Matcher version = VERSION.matcher(reported);
        if (version.matches() && version.group(1).equals("1") && Integer.parseInt(version.group(2)) < FIRST_WITH_SHIM_PATHS) {
            throw new IOException("this node runs " + reported + ", and a shim named by its path needs containerd 1.6");
        }
    }
}
