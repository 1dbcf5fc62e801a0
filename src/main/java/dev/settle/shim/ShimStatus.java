package dev.settle.shim;

import dev.settle.cluster.Doc;

public record ShimStatus(
        @Doc("Nodes that match the selector.") int nodes,
        @Doc("Of those, the ones labelled provisioned.") int nodesReady,

        @Doc("Of those, the ones that have this spec's archive and options.")
        int nodesUpToDate,

        @Doc("Nodes where the install or the removal failed, or cannot be made.")
        int nodesFailed) {}
