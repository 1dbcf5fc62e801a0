package dev.settle.shim.agent;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a node's {@code containerRuntimeVersion} tells. */
record ContainerdVersion(int major, int minor, int patch) {
    private static final Pattern VERSION =
            Pattern.compile("(?:containerd://)?v?(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4}).*");
    /** What is written for 1.x works on 2.x too. */
    private static final ContainerdVersion UNKNOWN = new ContainerdVersion(1, 7, Integer.MAX_VALUE);

    static ContainerdVersion of(String reported) {
        Matcher version = VERSION.matcher(reported);
        return version.matches()
                ? new ContainerdVersion(
                        Integer.parseInt(version.group(1)),
                        Integer.parseInt(version.group(2)),
                        Integer.parseInt(version.group(3)))
                : UNKNOWN;
    }

    static void requireUsable(String reported) throws IOException {
        if (reported.contains("://") && !reported.startsWith("containerd://")) {
            throw new IOException("this node runs " + reported + ", and a shim needs containerd");
        }
        ContainerdVersion version = of(reported);
        if (version.major == 1 && version.minor < 6) {
            throw new IOException("this node runs " + reported + ", and a shim named by its path needs containerd 1.6");
        }
    }

    /** Before 1.6.30 and 1.7.16, a relative pattern in {@code imports} started from the working directory. */
    boolean globsBesideTheFile() {
        return major >= 2 || patch >= (minor == 6 ? 30 : 16);
    }
}
