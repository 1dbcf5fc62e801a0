package dev.settle.cli;

import java.io.IOException;
import picocli.CommandLine.Mixin;

/** A command that works on a cluster. */
public abstract class ClusterCommand extends SettleCommand {
    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    protected abstract Exit run(Session session) throws IOException;

    @Override
    protected final Exit run() throws IOException {
        Reports reports = new Reports();
        return reports.around(spec(), terminal(), () -> {
            try (Session session = new Session(terminal(), cluster, reports)) {
                return run(session);
            }
        });
    }
}
