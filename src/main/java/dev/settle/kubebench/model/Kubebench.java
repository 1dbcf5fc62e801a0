package dev.settle.kubebench.model;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;

/** The names that a KubebenchJob and everything made for it go by. */
public final class Kubebench {
    public static final Kind KIND = new Kind("kubeflow.org", "v1alpha2", "KubebenchJob", "kubebenchjobs", true);
    public static final Kind WORKFLOW = new Kind("argoproj.io", "v1alpha1", "Workflow", "workflows", true);

    /** On everything that one KubebenchJob creates, down to the pods. */
    public static final String EXPERIMENT = "kubebench.kubeflow.org/experiment-id";
    /** On a KubebenchJob that {@code run} made: the name in the user's file. */
    public static final String BENCHMARK = "kubebench.settle.dev/benchmark";
    /** On a KubebenchJob that {@code run} made: shared by every trial of one command. */
    public static final String RUN = "kubebench.settle.dev/run";
    /** On the pod that runs a task or one of the closing steps. */
    public static final String STAGE = "kubebench.settle.dev/stage";
    /** On what a resource task creates. */
    public static final String TASK = "kubebench.settle.dev/task";
    /** Which copy of the task's manifest an object or pod belongs to, from 1. */
    public static final String COPY = "kubebench.settle.dev/copy";
    /** Which document of the manifest an object or pod comes from, from 1. */
    public static final String DOCUMENT = "kubebench.settle.dev/document";

    /** An annotation of a trial: how many the run has of its benchmark. */
    public static final String TRIALS = "kubebench.settle.dev/trials";
    /** An annotation of a trial: how many runs of its benchmark are kept. */
    public static final String KEEP = "kubebench.settle.dev/keep";
    /** An annotation of a trial whose run is to be held against a baseline. */
    public static final String GATED = "kubebench.settle.dev/gated";

    /** The container of every stage. Argo allows no other name. */
    public static final String MAIN = "main";

    private Kubebench() {}

    /** Whether a job has its verdict. One that was refused as invalid has only the condition. */
    public static boolean isOver(KubeObject job) {
        return KubebenchStatus.isFinal(job.text("/status/phase")) || job.is("Failed");
    }

    public static String benchmarkOf(KubeObject job) {
        return job.label(BENCHMARK).orElse(job.name());
    }

    /** A job that was applied by hand is a run of its own. */
    public static String runOf(KubeObject job) {
        return job.label(RUN).orElse(job.name());
    }
}
