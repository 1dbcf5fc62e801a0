package dev.settle.cli;

import picocli.CommandLine.Option;

/** {@code -A}, for a command that lists. */
public final class NamespaceOptions {
    @Option(
            names = {"-A", "--all-namespaces"},
            order = 1,
            description = "List every namespace.")
    private boolean all;

    public boolean all() {
        return all;
    }

    /** The namespace to list, or the empty text for every one. */
    public String scope(Session session) {
        return all ? "" : session.namespace();
    }

    /** Ends a sentence such as "Nothing found". */
    public String where(Session session) {
        return all ? "." : " in namespace " + session.namespace() + ".";
    }
}
