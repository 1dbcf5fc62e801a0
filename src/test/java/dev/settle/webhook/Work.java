package dev.settle.webhook;

/** The least work of each feature, as manifests. */
final class Work {
    static final String TEST = """
            apiVersion: executor.testkube.io/v1
            kind: Executor
            metadata: {name: shell}
            spec: {executor_type: container, image: 'example.test/shell:1', types: [shell/script]}
            ---
            apiVersion: tests.testkube.io/v3
            kind: Test
            metadata: {name: smoke, labels: {team: web}}
            spec: {type: shell/script}
            """;

    static final String RUN = """
            apiVersion: tests.testkube.io/v1
            kind: TestExecution
            metadata: {name: run}
            spec: {test: {name: smoke}}
            """;

    static final String OPERATION = """
            apiVersion: operator.kubeadm.x-k8s.io/v1alpha1
            kind: Operation
            metadata: {name: nothing}
            spec:
              custom:
                workflow:
                  - metadata: {name: first}
                    spec: {nodeFilter: Head, template: {spec: {commands: [{pass: {}}]}}}
            """;

    /** Its Jobs must be scripted: there is nothing to download. */
    static final String SHIM = """
            apiVersion: runtime.spinkube.dev/v1alpha1
            kind: Shim
            metadata: {name: spin}
            spec:
              nodeSelector: {kubernetes.io/hostname: worker-1}
              runtimeClass: {name: spin, handler: spin}
              fetchStrategy:
                platforms: [{os: linux, arch: amd64, location: 'http://127.0.0.1:1/shim.tar.gz', sha256: '%s'}]
              rolloutStrategy: {type: recreate}
            """.formatted("0".repeat(64));

    static final String BENCHMARK = """
            apiVersion: kubeflow.org/v1alpha2
            kind: KubebenchJob
            metadata: {name: speed}
            spec:
              tasks: [{name: run, container: {name: main, image: 'example.test/speed:1'}}]
            """;

    private Work() {}
}
