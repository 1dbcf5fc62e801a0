package dev.settle.executor;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.executor.model.Checks;
import java.util.List;
import java.util.function.Supplier;

/** What is wrong with one version of an object. It is worked out once, because that can mean rendering a template. */
record Findings(List<Problem> problems) {
    /** @param templates asked only if all else is sound */
    static List<Problem> of(KubeObject object, Supplier<List<Problem>> fields, Supplier<List<Problem>> templates) {
        return object.derive(Findings.class, version -> {
                    List<Problem> found = Checks.size("spec", version.at("/spec"));
                    found = found.isEmpty() ? fields.get() : found;
                    return new Findings(found.isEmpty() ? templates.get() : found);
                })
                .problems();
    }
}
