package dev.settle.operation.agent;

import dev.settle.operation.model.Report;
import java.io.IOException;

/** A command on a host, in two halves. A dry run is the first alone. */
interface NodeWork {
    /** Fails if the command could not succeed, and changes nothing. Returns what was found. */
    String check() throws IOException;

    Report run(Journal journal) throws IOException;
}
