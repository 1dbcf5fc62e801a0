package dev.settle.executor.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Doc;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How tests of some types are run. The first CRD took any text in three fields, so those are not enums. */
public record ExecutorSpec(
        @Doc("The test types that it runs, such as k6/script. Matched exactly.")
        List<String> types,

        @Doc("container: the exit code is the verdict. job (the default): the image is a Testkube runner.")
        @JsonProperty("executor_type")
        @Nullable
        String executorType,

        @Doc("The image of the test's container.") @Nullable String image,
        @Doc("The command, unless the Test has its own.") List<String> command,
        @Doc("Arguments that come before the Test's.") List<String> args,
        @Doc("Used unless the Test lists its own.") List<Named> imagePullSecrets,

        @Doc("A Go template for the whole Job, in place of the default.") @JsonProperty("job_template") @Nullable
        String jobTemplate,

        @Doc("The name of a Template that is used in place of job_template.") @Nullable
        String jobTemplateReference,

        @Doc("Run git content that names no workingDir in /data/repo.")
        boolean useDataDirAsWorkingDir,

        @Doc("What the image can do. For people only.") List<String> features,

        @Doc("The content that the image expects. For people only.") @JsonProperty("content_types")
        List<String> contentTypes,

        @Doc("Links and hints. For people only.") @Nullable Meta meta,

        @Doc("Not supported: the address of a rest executor.") @Nullable
        String uri,

        @Doc("Not supported: workers of a distributed test.") @Nullable
        ObjectNode slaves) {

    public record Meta(
            @Doc("An icon.") @Nullable String iconURI,
            @Doc("Its documentation.") @Nullable String docsURI,
            @Doc("Hints by field.") Map<String, String> tooltips) {}

    /** Whether the image holds Testkube's {@code /bin/runner}, which takes and reports JSON. */
    public boolean usesRunner() {
        return !"container".equals(executorType);
    }

    public String typeName() {
        return Text.first(executorType, "job");
    }
}
