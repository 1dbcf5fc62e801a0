package dev.settle.job;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.job.WorkloadState.Phase;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The kinds of workload that run to an end, and how each says where it stands. */
public final class Workloads {
    /** The dotted paths that the readings use, for {@code Fields.of}. */
    public static final List<String> PATHS = List.of("status", "spec.suspend", "spec.runPolicy.suspend");

    private static final String KUBEFLOW = "kubeflow.org";

    /** One entry for each kind, whatever its version. */
    public static final List<Type> TYPES = List.of(
            entry("", "Pod", "standalone", Readings::pod),
            entry("batch", "Job", "batch", Readings::batchJob, "spec"),
            entry("jobset.x-k8s.io", "JobSet", "jobset", Readings::jobSet, "spec.replicatedJobs"),
            entry("batch.volcano.sh", "Job", "volcano", Readings::volcanoJob, "spec.tasks"),
            entry(KUBEFLOW, "PyTorchJob", "pytorch", Readings::trainingJob, "spec.pytorchReplicaSpecs.*"),
            entry(KUBEFLOW, "TFJob", "tensorflow", Readings::trainingJob, "spec.tfReplicaSpecs.*"),
            entry(KUBEFLOW, "MPIJob", "mpi", Readings::mpiJob, "spec.mpiReplicaSpecs.*"),
            entry(KUBEFLOW, "PaddleJob", "paddle", Readings::trainingJob, "spec.paddleReplicaSpecs.*"),
            entry(KUBEFLOW, "XGBoostJob", "xgboost", Readings::trainingJob, "spec.xgbReplicaSpecs.*"),
            entry(KUBEFLOW, "JAXJob", "jax", Readings::trainingJob, "spec.jaxReplicaSpecs.*"),
            entry(KUBEFLOW, "MXJob", "mxnet", Readings::trainingJob, "spec.mxReplicaSpecs.*"),
            entry("trainer.kubeflow.org", "TrainJob", "trainer", Readings::trainJob, "spec.trainer"),
            entry(
                    "batch.paddlepaddle.org",
                    "PaddleJob",
                    "paddle",
                    PhaseReadings::paddle,
                    "spec.ps",
                    "spec.worker",
                    "spec.heter"),
            entry(
                    "sparkoperator.k8s.io",
                    "SparkApplication",
                    "spark",
                    PhaseReadings::spark,
                    "spec.driver",
                    "spec.executor"),
            entry(
                    "ray.io",
                    "RayJob",
                    "ray",
                    PhaseReadings::ray,
                    "spec.rayClusterSpec.headGroupSpec",
                    "spec.rayClusterSpec.workerGroupSpecs"),
            entry("argoproj.io", "Workflow", "argo", PhaseReadings::workflow),
            entry(
                    "kongming.cce.baiudbce.com",
                    "AITrainingJob",
                    "aitj",
                    PhaseReadings::aiTraining,
                    "spec.replicaSpecs.*"));

    /**
     * A kind of workload.
     *
     * @param replicas the dotted paths of its groups of alike pods; a last {@code *} stands for each value of a map
     */
    public record Type(
            String group,
            String kind,
            String framework,
            Function<KubeObject, WorkloadState> reading,
            List<String> replicas) {
        /** An unfinished workload that is being deleted is terminating, whatever its status says. */
        public WorkloadState state(KubeObject workload) {
            WorkloadState state = reading.apply(workload);
            return workload.terminating() && !state.phase().isFinal()
                    ? WorkloadState.of(Phase.TERMINATING, "Deleted", "").between(state.started(), Optional.empty())
                    : state;
        }
    }

    private Workloads() {}

    private static Type entry(
            String group,
            String kind,
            String framework,
            Function<KubeObject, WorkloadState> reading,
            String... replicas) {
        return new Type(group, kind, framework, reading, List.of(replicas));
    }

    public static Optional<Type> type(String group, String kind) {
        return TYPES.stream()
                .filter(type -> type.group().equals(group) && type.kind().equals(kind))
                .findFirst();
    }

    /** Empty if the object is of no kind in the table. */
    public static Optional<WorkloadState> state(KubeObject workload) {
        Kind kind = workload.kind();
        return type(kind.group(), kind.name()).map(type -> type.state(workload));
    }
}
