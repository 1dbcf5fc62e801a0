package dev.settle.operation.agent;

import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One command for one node.
 *
 * @param id names the journal. It is the same for every agent that is sent for this try of this command.
 * @param attachOnly see a command through if an earlier agent began it, and otherwise begin nothing
 * @param server the API server that the kubelet must not get ahead of, if known
 * @param backups where this task's backups go
 * @param kubeadm where the task gets its kubeadm, for a dry run to borrow one
 */
public record Request(
        String id,
        String node,
        String architecture,
        boolean controlPlane,
        boolean dryRun,
        boolean attachOnly,
        @Nullable String server,
        String backups,
        Action.@Nullable Release kubeadm,
        Command command) {

    public static final String AGENT = "operation";
    /** The folder on a node that has a journal for each command. */
    public static final String JOURNALS = "/var/lib/settle/operation";

    private static final Duration USUAL_LIMIT = Duration.ofMinutes(30);

    /** How long one program may run. */
    public Duration limit() {
        return command.action() instanceof Action.Exec exec && exec.timeoutSeconds() != null
                ? Duration.ofSeconds(exec.timeoutSeconds())
                : USUAL_LIMIT;
    }

    /** How long the agent may take: a command can be several programs and downloads. */
    public Duration deadline() {
        return limit().plus(USUAL_LIMIT);
    }
}
