package dev.settle.kubebench;

import dev.settle.reconcile.Step;
import java.util.ArrayList;
import java.util.List;

/** Kubebench's four Events, with its reasons and messages. */
final class Notices {
    static final String NOT_CREATED = "ErrResourceNotCreated";
    static final String EXISTS = "ErrResourceExists";

    private final String child;
    private final List<Step.Notice> all = new ArrayList<>();

    /** @param child the kind that the engine creates */
    Notices(String child) {
        this.child = child;
    }

    void created() {
        all.add(new Step.Notice(false, "Created", child + " created successfully"));
    }

    Notices synced() {
        all.add(new Step.Notice(false, "Synced", "KubebenchJob synced successfully"));
        return this;
    }

    /** Returns the message, which has the cause after Kubebench's words. */
    String notCreated(String cause) {
        return warn(NOT_CREATED, child + " failed to be created: " + cause);
    }

    String exists() {
        return warn(EXISTS, child + " already exists and is not managed by KubebenchJob");
    }

    private String warn(String reason, String message) {
        all.add(new Step.Notice(true, reason, message));
        return message;
    }

    Step on(Step step) {
        Step noted = step;
        for (Step.Notice notice : all) {
            noted = notice.warning()
                    ? noted.warning(notice.reason(), notice.message())
                    : noted.noting(notice.reason(), notice.message());
        }
        return noted;
    }
}
