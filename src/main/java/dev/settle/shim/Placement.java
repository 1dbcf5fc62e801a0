package dev.settle.shim;

import java.util.Optional;

/**
 * Where one node stands with one Shim.
 *
 * @param wanted whether the node should have the shim
 * @param label the node's state label, or empty
 * @param problem why it failed, or cannot have the shim
 */
record Placement(ShimNode node, Standing standing, boolean wanted, String label, String problem) {
    enum Standing {
        /** It has this spec's archive and options. */
        CURRENT,
        /** runtime-class-manager installed it, and we have no record yet. */
        TO_ADOPT,
        TO_INSTALL,
        TO_REMOVE,
        /** It has a Job, or is about to. */
        BUSY,
        FAILED,
        UNSUPPORTED,
        /** It is not selected, and has no trace of the Shim. */
        UNRELATED
    }

    static Placement of(Shim shim, ShimNode node) {
        boolean wanted = !shim.object().terminating() && shim.selector().matches(node.object());
        String label = node.object().label(shim.name()).orElse("");
        Optional<NodeRecord> record = node.recordOf(shim);
        boolean ours = NodeMarks.LABELS.contains(label);
        if (!wanted && !ours && record.isEmpty()) {
            return new Placement(node, Standing.UNRELATED, false, label, "");
        }
        Optional<NodeRecord> own =
                record.filter(found -> found.owner().equals(shim.object().uid()));
        Optional<Shim.Archive> archive = wanted ? shim.archiveFor(node) : Optional.empty();
        Optional<String> unfit = wanted ? whyUnfit(shim, node, label, archive.isPresent()) : Optional.empty();
        String revision = archive.map(Shim.Archive::revision).orElse("");
        Standing standing;
        String problem = "";
        if (own.filter(NodeRecord::running).isPresent()) {
            standing = Standing.BUSY;
        } else if (unfit.isPresent()) {
            standing = Standing.UNSUPPORTED;
            problem = unfit.get();
        } else if (ours
                && own.filter(last -> !last.failure().isEmpty()
                                && last.revision().equals(revision)
                                && last.retryToken().equals(shim.retryToken()))
                        .isPresent()) {
            standing = Standing.FAILED;
            problem = own.get().failure();
        } else if (!wanted) {
            standing = Standing.TO_REMOVE;
        } else {
            standing = label.equals(NodeMarks.PROVISIONED)
                    ? ofProvisioned(shim, node, record, revision)
                    : Standing.TO_INSTALL;
        }
        return new Placement(node, standing, wanted, label, problem);
    }

    /**
     * A label that runtime-class-manager set is believed until a retry is asked for. It never registered a handler that
     * differs from the Shim's name, so then the label means nothing. Nor does it on a node that joined after settle took
     * over, or still has its start-up taint: an autoscaler's template put it there.
     */
    private static Standing ofProvisioned(Shim shim, ShimNode node, Optional<NodeRecord> record, String revision) {
        boolean believed = shim.retryToken().isEmpty();
        if (record.isEmpty()) {
            boolean inherited = shim.drivenSince()
                            .filter(since -> node.object().created().isAfter(since))
                            .isEmpty()
                    && new NodeMarks(shim, node).otherTaints().isEmpty();
            return believed && inherited && shim.handler().equals(shim.name())
                    ? Standing.TO_ADOPT
                    : Standing.TO_INSTALL;
        }
        return record.get().hasInstalled(revision)
                        && (believed || !record.get().job().isEmpty())
                ? Standing.CURRENT
                : Standing.TO_INSTALL;
    }

    private static Optional<String> whyUnfit(Shim shim, ShimNode node, String label, boolean hasArchive) {
        if (!label.isEmpty() && !NodeMarks.LABELS.contains(label)) {
            return Optional.of("it has the label " + shim.name() + "=" + label
                    + " for some other purpose; give the Shim another name");
        } else if (node.unfit().isEmpty() && !hasArchive && !node.architecture().isEmpty()) {
            return Optional.of("spec.fetchStrategy.platforms has no archive for linux/" + node.architecture());
        }
        return node.unfit();
    }

    boolean is(Standing other) {
        return standing == other;
    }

    /** Whether its next Job takes away the runtime that pods there know. */
    boolean losesRuntime(Shim shim) {
        return !wanted
                || (label.equals(NodeMarks.PROVISIONED)
                        && node.recordOf(shim)
                                .filter(record -> !record.handler().equals(shim.handler()))
                                .isPresent());
    }

    /** What needs no Job: taking over a label, or lifting the start-up taint from a node that has the shim. */
    boolean needsOnlyMarks(Shim shim) {
        return is(Standing.TO_ADOPT)
                || (is(Standing.CURRENT)
                        && new NodeMarks(shim, node).otherTaints().isPresent());
    }

    boolean isAdopted(Shim shim) {
        return is(Standing.TO_ADOPT)
                || (is(Standing.CURRENT)
                        && node.recordOf(shim)
                                .filter(record -> record.job().isEmpty())
                                .isPresent());
    }
}
