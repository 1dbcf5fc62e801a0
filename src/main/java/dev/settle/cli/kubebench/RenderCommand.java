package dev.settle.cli.kubebench;

import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Exit;
import dev.settle.cli.Session;
import dev.settle.cli.print.ManifestOutput;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.KubeObject;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.Rendering;
import dev.settle.kubebench.plan.Roles;
import dev.settle.kubebench.plan.SpecChecks;
import dev.settle.kubebench.plan.Stages;
import dev.settle.kubebench.runs.Trials;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "render",
        description = "Print the Workflow or the Jobs that a benchmark would run, with no cluster.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} -f disk.yaml --engine jobs",
            "  ${COMMAND-FULL-NAME} -f copies.yaml --rbac"
        })
final class RenderCommand extends ClusterCommand {
    @Mixin
    private final BenchmarkOptions benchmarks = new BenchmarkOptions();

    @Option(
            names = "--rbac",
            order = 200,
            description = "Print instead the Role that the tasks' service account needs.")
    private boolean rbac;

    @Mixin
    private final ManifestOutput output = new ManifestOutput();

    @Override
    protected Exit run(Session session) {
        BenchmarkOptions.Given given =
                benchmarks.read(session, () -> session.explicitNamespace().orElse("default"));
        boolean swept = !benchmarks.grid().values().isEmpty();
        List<KubeObject> jobs =
                swept ? new Trials("sample", benchmarks.grid(), 1, 1).of(given.benchmarks()) : given.benchmarks();
        List<KubeObject> objects = new ArrayList<>();
        for (KubeObject job : rbac ? given.benchmarks() : jobs) {
            Experiment experiment = Rendering.offline(job, session.namedAgentImage());
            given.manifests()
                    .source(job)
                    .orElse(Document.of(job.json(), job.toString()))
                    .refuse(SpecChecks.of(experiment));
            if (!rbac && Stages.needAgent(experiment.spec()) && experiment.agentImage() == null) {
                throw new BadInputException(
                        job + " runs settle's own image; name it with --agent-image or SETTLE_AGENT_IMAGE");
            }
            objects.addAll(rbac ? Roles.of(experiment) : Rendering.of(experiment));
        }
        if (objects.isEmpty()) {
            terminal().say("Its pods need no rights.");
        }
        output.print(terminal(), objects);
        return Exit.SETTLED;
    }
}
