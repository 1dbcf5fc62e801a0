package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import dev.settle.reconcile.Outcome;

/** How work that is complete came out. */
public record Summary(
        @Doc("Commands were checked and not carried out.") boolean dryRun,

        @Doc("The nodes were a sandbox's, and no host command really ran.")
        boolean simulated,

        @Doc("Commands that failed and were skipped on request.")
        int skippedCommands,

        @Doc("Tasks whose node was deleted before they ended.")
        int goneNodes) {

    public static final Summary CLEAN = new Summary(false, false, 0, 0);

    public Summary plus(Summary other) {
        return new Summary(
                dryRun || other.dryRun,
                simulated || other.simulated,
                skippedCommands + other.skippedCommands,
                goneNodes + other.goneNodes);
    }

    /** @param done what was achieved, if it was for real */
    public Outcome outcome(String done) {
        String caveats = (skippedCommands > 0 ? "; failed commands skipped: " + skippedCommands : "")
                + (goneNodes > 0 ? "; tasks dropped because their node is gone: " + goneNodes : "");
        if (simulated) {
            String what = dryRun ? "simulated dry run" : "simulated";
            return new Outcome.Settled("Simulated", what + ": host commands were recorded and not run" + caveats);
        }
        return dryRun
                ? new Outcome.Settled("DryRun", "dry run: the checks passed and nothing was changed" + caveats)
                : new Outcome.Settled("Succeeded", done + caveats);
    }
}
