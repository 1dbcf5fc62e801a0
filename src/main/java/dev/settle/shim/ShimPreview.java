package dev.settle.shim;

import dev.settle.host.Downloads;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.View;
import dev.settle.shim.Placement.Standing;
import java.util.ArrayList;
import java.util.List;

/** The whole of a rollout as lines for a plan, from the same survey and order that the rollout uses. */
record ShimPreview(Shim shim, View view) {
    /** @param first the outcome of the first pass */
    List<String> lines(Outcome first) {
        Survey survey = new Survey(shim, view);
        RuntimeClasses runtimeClasses = new RuntimeClasses(shim, view);
        List<String> lines = new ArrayList<>();
        if (!(first instanceof Outcome.Working) && !(first instanceof Outcome.Settled)) {
            first.message().lines().forEach(line -> lines.add(lines.isEmpty() ? "would stop: " + line : "  " + line));
            if (first.reason().equals("Conflict")) {
                return lines;
            }
        }
        if (shim.isOrphaning()) {
            return List.of("leave the shim on " + Listing.nodes(survey.all().size()) + ", and keep the RuntimeClass");
        } else if (!shim.object().terminating() && survey.selected().isEmpty() && lines.isEmpty()) {
            lines.add("would stop: "
                    + Verdicts.installed(shim, survey, runtimeClasses).message());
        }
        if (!shim.object().terminating()) {
            runtimeClasses.changes().stream().map(Change::describe).forEach(lines::add);
        }
        List<Placement> line = survey.line();
        if (!line.isEmpty()) {
            lines.add("change " + Listing.nodes(line.size()) + ", " + pace(survey)
                    + "; containerd restarts where its config changes");
        }
        if (line.stream().anyMatch(Placement::wanted)) {
            shim.archives()
                    .forEach(archive -> lines.add("fetch " + Downloads.printable(archive.url())
                            + (archive.arch() == null ? "" : " for " + archive.arch())
                            + (archive.sha256() == null ? " (no sha256: it is not verified)" : "")));
        }
        survey.that(Standing.UNSUPPORTED)
                .forEach(unfit -> lines.add(unfit.node().name() + ": cannot have it: " + unfit.problem()));
        survey.that(Standing.BUSY).forEach(busy -> lines.add(busy.node().name() + ": finish what is under way"));
        line.forEach(next ->
                lines.add(next.node().name() + ": " + verb(next) + (next.node().ready() ? "" : ", once it is Ready")));
        survey.that(Standing.TO_ADOPT)
                .forEach(adopted -> lines.add(adopted.node().name() + ": adopt, with no Job and no restart"));
        if (shim.object().terminating()) {
            runtimeClasses.letGo().stream().map(Change::describe).forEach(lines::add);
        }
        return lines;
    }

    private String pace(Survey survey) {
        return shim.isRolling()
                ? shim.atOnce(survey.selected().size()) + " at a time, halting at the first failure"
                : "all workers at once";
    }

    private static String verb(Placement placement) {
        return placement.wanted() ? placement.label().equals(NodeMarks.PROVISIONED) ? "upgrade" : "install" : "remove";
    }
}
