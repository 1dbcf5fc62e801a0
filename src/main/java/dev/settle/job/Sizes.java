package dev.settle.job;

import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import java.util.List;

/** etcd takes 1.5 MiB for an object, so whatever a user can make larger is measured before it is written. */
public final class Sizes {
    private static final int KIB = 1024;

    private Sizes() {}

    /** A problem if the value's JSON takes more than this many KiB, and else none. */
    public static List<Problem> over(int limit, String path, Object value, String advice) {
        int bytes = Json.size(value);
        return bytes <= limit * KIB
                ? List.of()
                : List.of(new Problem(
                        path,
                        "takes " + (bytes + KIB - 1) / KIB + " KiB, and the limit is " + limit + " KiB; " + advice));
    }

    /** As {@link #over}, for all of an object but its status. The API server puts no limit on the number of labels. */
    public static List<Problem> withoutStatusOver(int limit, KubeObject object) {
        return over(
                limit,
                "metadata",
                Json.object(
                        "metadata", object.at("/metadata"),
                        "spec", object.json().get("spec")),
                "that is with the spec, and the status needs room too, so use fewer labels and annotations");
    }
}
