package dev.settle.cli;

import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cli.print.Output;
import dev.settle.cluster.Caches;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Show what apply would do, and change nothing.",
        footer = {"%nExample:", "  ${COMMAND-FULL-NAME} -f shim.yaml --exit-code"})
final class PlanCommand extends ClusterCommand {
    @Mixin
    private final FileOptions input = new FileOptions();

    @Option(names = "--exit-code", description = "Exit with 5 if apply would change anything.")
    private boolean exitCode;

    @Option(names = "--rerun", description = "Plan for apply --rerun.")
    private boolean rerun;

    @Mixin
    final ReportOptions reports = new ReportOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    protected Exit run(Session session) {
        ManifestSet manifests = session.read(input.files);
        Plan plan = new Submission(session, manifests, rerun, new Caches(session.api(), false)).plan();
        session.reports().add(plan, exitCode);
        plan.print(terminal(), output);
        return exitCode && plan.changes() ? Exit.DIFFERS : Exit.SETTLED;
    }
}
