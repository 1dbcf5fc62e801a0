package dev.settle.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.job.WorkloadState.Phase;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadsTest {
    @ParameterizedTest(name = "{1} with {2} is {3}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``               | Pod        | {}                                                                     | PENDING
            ``               | Pod        | {'phase':'Running'}                                                    | RUNNING
            ``               | Pod        | {'phase':'Unknown'}                                                    | UNKNOWN
            batch            | Job        | {'active':1}                                                           | PENDING
            batch            | Job        | {'active':1,'failed':1}                                                | RUNNING
            batch            | Job        | {'conditions':[{'type':'FailureTarget','status':'True'}]}              | RUNNING
            batch            | Job        | {'conditions':[{'type':'Complete','status':'True'}]}                   | SUCCEEDED
            batch            | Job        | {'conditions':[{'type':'Failed','status':'True'}]}                     | FAILED
            batch            | Job        | {'succeeded':1,'conditions':[{'type':'Suspended','status':'True'}]}    | PENDING
            jobset.x-k8s.io  | JobSet     | {'replicatedJobsStatus':[{'active':0},{'ready':1}]}                    | RUNNING
            jobset.x-k8s.io  | JobSet     | {'conditions':[{'type':'Completed','status':'True'}]}                  | SUCCEEDED
            batch.volcano.sh | Job        | {'state':{'phase':'Completing'}}                                       | RUNNING
            batch.volcano.sh | Job        | {'state':{'phase':'Aborted'}}                                          | PENDING
            batch.volcano.sh | Job        | {'state':{'phase':'Terminated'}}                                       | TERMINATED
            batch.volcano.sh | Job        | {'state':{'phase':'Sleeping'}}                                         | UNKNOWN
            kubeflow.org     | TFJob      | {'conditions':[{'type':'Succeeded','status':'True'},{'type':'Running','status':'False'}]} | SUCCEEDED
            kubeflow.org     | PyTorchJob | {'conditions':[{'type':'Running','status':'True'},{'type':'Failed','status':'False'}]}    | RUNNING
            kubeflow.org     | MPIJob     | {'launcherStatus':'Failed'}                                            | FAILED
            kubeflow.org     | MPIJob     | {'conditions':[{'type':'Succeeded','status':'True'}]}                  | SUCCEEDED
            trainer.kubeflow.org | TrainJob | {'conditions':[{'type':'Complete','status':'True'}]}                 | SUCCEEDED
            batch.paddlepaddle.org | PaddleJob | {} | PENDING
            batch.paddlepaddle.org | PaddleJob | {'phase':'Scaling'} | RUNNING
            batch.paddlepaddle.org | PaddleJob | {'phase':'Succeed'} | SUCCEEDED
            batch.paddlepaddle.org | PaddleJob | {'phase':'Terminated'} | FAILED
            batch.paddlepaddle.org | PaddleJob | {'phase':'Aborting'} | TERMINATING
            batch.paddlepaddle.org | PaddleJob | {'phase':'Aborted'} | TERMINATED
            batch.paddlepaddle.org | PaddleJob | {'phase':'Unknown'} | UNKNOWN
            sparkoperator.k8s.io | SparkApplication | {'applicationState':{'state':'SUSPENDED'}} | PENDING
            sparkoperator.k8s.io | SparkApplication | {'applicationState':{'state':'FAILING'}} | RUNNING
            sparkoperator.k8s.io | SparkApplication | {'applicationState':{'state':'COMPLETED'}} | SUCCEEDED
            sparkoperator.k8s.io | SparkApplication | {'applicationState':{'state':'SUBMISSION_FAILED'}} | FAILED
            sparkoperator.k8s.io | SparkApplication | {'applicationState':{'state':'UNKNOWN'}} | UNKNOWN
            ray.io | RayJob | {'jobDeploymentStatus':'Initializing'} | PENDING
            ray.io | RayJob | {'jobDeploymentStatus':'Suspended','jobStatus':'STOPPED'} | PENDING
            ray.io | RayJob | {'jobDeploymentStatus':'Retrying','jobStatus':'FAILED'} | RUNNING
            ray.io | RayJob | {'jobDeploymentStatus':'Complete','jobStatus':'SUCCEEDED'} | SUCCEEDED
            ray.io | RayJob | {'jobDeploymentStatus':'Complete','jobStatus':'STOPPED'} | TERMINATED
            ray.io | RayJob | {'jobDeploymentStatus':'Failed'} | FAILED
            ray.io | RayJob | {'jobStatus':'STOPPED'} | TERMINATED
            argoproj.io | Workflow | {} | PENDING
            argoproj.io | Workflow | {'phase':'Error'} | FAILED
            kongming.cce.baiudbce.com | AITrainingJob | {'phase':'Terminating'} | RUNNING
            kongming.cce.baiudbce.com | AITrainingJob | {'phase':'NodeFail'} | FAILED
            """)
    void readsThePhase(String group, String kind, String status, Phase expected) {
        assertThat(Workloads.state(workload(group, kind, status)).orElseThrow().phase())
                .isEqualTo(expected);
    }

    @Test
    void aFailedJobEndsWhenItsConditionSays() {
        WorkloadState state = Workloads.state(workload("batch", "Job", """
                {'startTime':'2026-01-01T00:00:00Z','conditions':[{'type':'Failed','status':'True',
                 'reason':'DeadlineExceeded','lastTransitionTime':'2026-01-01T00:05:00Z'}]}""")).orElseThrow();

        assertThat(state.reason()).isEqualTo("DeadlineExceeded");
        assertThat(state.started()).contains(Instant.parse("2026-01-01T00:00:00Z"));
        assertThat(state.finished()).contains(Instant.parse("2026-01-01T00:05:00Z"));
    }

    @Test
    void aFailedPodNamesTheContainer() {
        KubeObject pod = workload("", "Pod", """
                {'phase':'Failed','containerStatuses':[{'name':'ok','state':{'terminated':{'exitCode':0}}},
                 {'name':'main','state':{'terminated':{'exitCode':137,'reason':'OOMKilled'}}}]}""");

        assertThat(Workloads.state(pod).orElseThrow().message())
                .isEqualTo("container main exited with code 137 (OOMKilled)");
    }

    @Test
    void deletionInterruptsOnlyUnfinishedWork() {
        String now = "2026-01-01T00:00:00Z";

        assertThat(Workloads.state(workload("", "Pod", "{'phase':'Running'}").withMetadata("deletionTimestamp", now)))
                .map(WorkloadState::phase)
                .contains(Phase.TERMINATING);
        assertThat(Workloads.state(workload("", "Pod", "{'phase':'Succeeded'}").withMetadata("deletionTimestamp", now)))
                .map(WorkloadState::phase)
                .contains(Phase.SUCCEEDED);
    }

    @Test
    void theFirstVersionOfRayJobEndsByItsJobStatusAlone() {
        KubeObject job = KubeObject.of(
                new Kind("ray.io", "v1alpha1", "RayJob", "rayjobs", true).ref("team", "work"),
                "status",
                Json.object("jobDeploymentStatus", "Running", "jobStatus", "SUCCEEDED"));

        assertThat(Workloads.state(job)).map(WorkloadState::phase).contains(Phase.SUCCEEDED);
    }

    @Test
    void otherKindsHaveNoState() {
        assertThat(Workloads.state(workload("", "Service", "{}"))).isEmpty();
    }

    private static KubeObject workload(String group, String kind, String status) {
        return KubeObject.of(
                new Kind(group, "v1", kind, "things", true).ref("team", "work"),
                "status",
                Json.parse(status.replace('\'', '"')));
    }
}
