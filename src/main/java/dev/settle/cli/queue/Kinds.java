package dev.settle.cli.queue;

import dev.settle.job.Workloads;
import dev.settle.queue.model.JobRow;
import java.util.List;
import java.util.Locale;

/** The words by which a user may name a kind of job. */
final class Kinds {
    private Kinds() {}

    static void require(String word) {
        List<String> known = Workloads.TYPES.stream()
                .flatMap(type -> words(type.group(), type.kind(), type.framework()).stream())
                .distinct()
                .toList();
        ReportCommand.requireKnown("kind of job", List.of(word.toLowerCase(Locale.ROOT)), known);
    }

    static boolean matches(String word, JobRow job) {
        return words(job.group(), job.kind(), job.framework()).contains(word.toLowerCase(Locale.ROOT));
    }

    /** In a form that kubectl takes. */
    static String nameOf(JobRow job) {
        return qualified(job.group(), job.kind()) + "/" + job.name();
    }

    /** For tables, where Volcano's Job must differ from Kubernetes' own. */
    static String shortName(JobRow job) {
        return shortName(job.kind(), job.framework());
    }

    private static List<String> words(String group, String kind, String framework) {
        String singular = shortName(kind, framework).toLowerCase(Locale.ROOT);
        return List.of(singular, singular + "s", qualified(group, kind), framework);
    }

    private static String shortName(String kind, String framework) {
        return framework.equals("volcano") ? "vcjob" : kind;
    }

    private static String qualified(String group, String kind) {
        return kind.toLowerCase(Locale.ROOT) + (group.isEmpty() ? "" : "." + group);
    }
}
