package dev.settle.executor.pod;

import dev.settle.cluster.GitOps;
import dev.settle.cluster.Names;
import dev.settle.executor.model.Identity;
import dev.settle.executor.model.Recipe;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The labels of a test's Job and pod. */
final class Labels {
    private static final int LONGEST = 63;

    private Labels() {}

    static Map<String, String> of(Recipe recipe, Identity run) {
        Map<String, String> labels = new TreeMap<>();
        labels.put("test-name", Names.labelValue(recipe.testName()));
        labels.put("executor", Names.labelValue(recipe.executorName()));
        labels.put("test-type", ofType(recipe.testType()));
        labels.putAll(GitOps.withoutTracking(recipe.labels()));
        labels.put(TestJob.RUN, Names.labelValue(run.name()));
        return labels;
    }

    private static String ofType(String type) {
        String value = type.replaceFirst("\\.[^./]*$", "")
                .replaceAll("[^-a-zA-Z0-9]+", "-")
                .replaceFirst("^-+", "");
        return value.substring(0, Math.min(value.length(), LONGEST))
                .replaceFirst("-+$", "")
                .toLowerCase(Locale.ROOT);
    }
}
