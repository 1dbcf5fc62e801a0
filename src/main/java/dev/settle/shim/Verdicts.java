package dev.settle.shim;

import dev.settle.reconcile.Outcome;
import dev.settle.shim.Placement.Standing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Shim's outcomes, in words. */
final class Verdicts {
    private Verdicts() {}

    /** @param inLine how many nodes still need a Job */
    static Optional<Outcome> unfinished(Shim shim, Survey survey, Rollout rollout, int inLine) {
        List<Placement> failed = Stream.concat(
                        survey.that(Standing.FAILED).stream(), survey.that(Standing.UNSUPPORTED).stream())
                .toList();
        if (rollout.busy() > 0 || !rollout.waits.isEmpty()) {
            return Optional.of(working(shim, survey, rollout));
        } else if (!failed.isEmpty()) {
            return Optional.of(failed(shim, survey, failed, inLine));
        } else if (inLine > 0 && survey.halt().isPresent()) {
            return Optional.of(new Outcome.Failed(
                    failedReason(shim),
                    "halted by a failure on " + survey.halt().get().node() + ", which has since left ("
                            + count(shim, survey) + "); run the command again to go on"));
        } else if (!rollout.obstacles.isEmpty()) {
            return Optional.of(new Outcome.Blocked(
                    "NodesWaiting", count(shim, survey) + "; " + Listing.of(rollout.obstacles, "; ")));
        }
        return Optional.empty();
    }

    static Outcome working(Shim shim, Survey survey, Rollout rollout) {
        int failed = survey.that(Standing.FAILED).size();
        String message = count(shim, survey)
                + (failed > 0 ? ", " + failed + " failed" : "")
                + rollout.waits.stream().findFirst().map(wait -> "; " + wait).orElse("");
        return new Outcome.Working(shim.object().terminating() ? "Uninstalling" : "Installing", message);
    }

    static Outcome installed(Shim shim, Survey survey, RuntimeClasses runtimeClasses) {
        if (survey.selected().isEmpty()) {
            String kept = survey.all().isEmpty()
                    ? ""
                    : "; the shim stays on " + Listing.nodes(survey.all().size());
            return new Outcome.Failed(
                    "NoNodesMatch",
                    (shim.selector().terms().isEmpty()
                                    ? "the cluster has no nodes"
                                    : "no node has the labels " + shim.selector())
                            + kept);
        }
        int adopted = survey.adopted();
        return new Outcome.Settled(
                "Provisioned",
                count(shim, survey)
                        + (adopted > 0 ? ", " + adopted + " adopted by label" : "")
                        + runtimeClasses
                                .foreign()
                                .map(other -> "; " + other + " is not this Shim's and is used as it is")
                                .orElse(""));
    }

    static Outcome inUse(List<String> pods, String work) {
        return new Outcome.Blocked(
                "PodsUseTheRuntime",
                "pods still use the runtime: " + Listing.of(pods) + "; remove them, and the " + work + " can go on");
    }

    private static Outcome failed(Shim shim, Survey survey, List<Placement> failed, int inLine) {
        List<String> causes = failed.stream()
                .map(placement -> placement.node().name() + ": " + placement.problem())
                .toList();
        String next = shim.object().terminating()
                ? "Run the uninstall again to retry, or set spec.deletionPolicy to Orphan to leave the nodes as they are"
                : survey.that(Standing.FAILED).isEmpty()
                        ? "Change the selector or the platforms"
                        : "Apply it again to retry";
        return new Outcome.Failed(
                failedReason(shim),
                "failed on "
                        + Listing.of(failed.stream()
                                .map(placement -> placement.node().name())
                                .toList())
                        + " (" + count(shim, survey) + (inLine > 0 ? ", " + inLine + " not started" : "") + ")\n"
                        + Listing.of(causes, "\n") + "\n" + next);
    }

    private static String failedReason(Shim shim) {
        return shim.object().terminating() ? "UninstallFailed" : "InstallFailed";
    }

    private static String count(Shim shim, Survey survey) {
        if (shim.object().terminating()) {
            return "still on " + Listing.nodes(survey.all().size());
        }
        int leaving = survey.all().size() - survey.selected().size();
        return survey.upToDate() + " of " + Listing.nodes(survey.selected().size()) + " provisioned"
                + (leaving > 0 ? ", " + leaving + " to be cleared" : "");
    }
}
