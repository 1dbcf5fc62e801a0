package dev.settle.job;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Source;
import java.util.List;

/** What the commands that start runs do with the stored ones, outside the engine. */
public final class StoredRuns {
    private StoredRuns() {}

    /** @throws BadInputException unless the id can be a label's value and the end of a name */
    public static void checkId(String runId) {
        if (!Names.isDnsLabel(runId)) {
            throw new BadInputException("--run-id takes at most 63 lower-case letters, digits and inner dashes");
        }
    }

    /** None if the cluster has no CRD for them yet. */
    public static List<KubeObject> list(Api api, Source source) {
        try {
            return api.list(source);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return List.of();
            }
            throw e;
        }
    }

    /** Another pipeline may be deleting the same ones. */
    public static void delete(Api api, List<KubeObject> runs) {
        for (KubeObject run : runs) {
            try {
                api.delete(run, false);
            } catch (ApiException e) {
                if (!e.isNotFound() && !e.isConflict()) {
                    throw e;
                }
            }
        }
    }
}
