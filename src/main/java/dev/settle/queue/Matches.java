package dev.settle.queue;

import dev.settle.cluster.KubeObject;
import dev.settle.queue.model.JobRow;
import dev.settle.queue.model.TaskRow;
import dev.settle.queue.observe.LiveJob;
import dev.settle.queue.observe.LivePod;
import dev.settle.queue.observe.Membership;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows that were found to be right for one version of an object. Time alone changes no row, so a pass
 * need only see that the row and what it follows from are the very same.
 */
@SuppressWarnings("ReferenceEquality") // Comparing the content is the work that this spares.
final class Matches {
    private @Nullable TaskRow task;
    private @Nullable JobRow job;
    private List<LivePod> pods = List.of();
    private @Nullable Membership membership;

    static Matches of(KubeObject object) {
        return object.derive(Matches.class, same -> new Matches());
    }

    boolean has(TaskRow stored) {
        return stored == task;
    }

    void note(@Nullable TaskRow stored) {
        task = stored;
    }

    boolean has(JobRow stored, LiveJob live) {
        if (stored != job || pods.size() != live.pods().size()) {
            return false;
        }
        for (int i = 0; i < pods.size(); i++) {
            if (pods.get(i) != live.pods().get(i)) {
                return false;
            }
        }
        return live.membership().equals(membership);
    }

    void note(@Nullable JobRow stored, LiveJob live) {
        job = stored;
        pods = live.pods();
        membership = live.membership();
    }
}
