package dev.settle.job;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Names;

/** What the runs of one command share, so that it can be carried on. */
public final class RunId {
    private RunId() {}

    /** @throws BadInputException unless the id can be a label's value and the end of a name */
    public static void check(String id) {
        if (!Names.isDnsLabel(id)) {
            throw new BadInputException("--run-id takes at most 63 lower-case letters, digits and inner dashes");
        }
    }
}
