package dev.settle.executor.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Doc;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a test runs: the {@code executionRequest} of a Test or of a TestExecution. */
public record Request(
        @Doc("Replaces the Executor's image.") @Nullable String image,
        @Doc("Replaces the Executor's command.") List<String> command,

        @Doc("Arguments. Kubernetes expands $(NAME) in those of a container executor.")
        List<String> args,

        @Doc("append (the default) keeps the Executor's arguments; override and replace drop them.") @Nullable
        ArgsMode argsMode,

        @Doc("Replace the Executor's.") List<Named> imagePullSecrets,
        @Doc("Environment variables by name.") Map<String, Variable> variables,
        @Doc("An older form of variables.") Map<String, String> envs,

        @Doc("An older form: the key names the variable and the Secret's key, the value the Secret.")
        Map<String, String> secretEnvs,

        @Doc("ConfigMaps to mount or to turn into variables.")
        List<Attachment> envConfigMaps,

        @Doc("Secrets to mount or to turn into variables.") List<Attachment> envSecrets,
        @Doc("Text for /data/params-file.") @Nullable String variablesFile,
        @Doc("Sets HTTP_PROXY.") @Nullable String httpProxy,
        @Doc("Sets HTTPS_PROXY.") @Nullable String httpsProxy,

        @Doc("Runs before the command. If it fails, nothing else runs.") @Nullable
        String preRunScript,

        @Doc("Runs after the command, even one that failed.") @Nullable
        String postRunScript,

        @Doc("Source the scripts, so that the command gets the variables that they export.")
        boolean sourceScripts,

        @Doc("Always so, because nothing is scraped.") boolean executePostRunScriptBeforeScraping,

        @Doc("How long the pod may run. The default is a day.")
        long activeDeadlineSeconds,

        @Doc("The test passes if it fails by itself, and fails if it passes.")
        boolean negativeTest,

        @Doc("A Go template that is merged over the Job.") @Nullable
        String jobTemplate,

        @Doc("The name of a Template for the whole Job, in place of the Executor's.") @Nullable
        String jobTemplateReference,

        @Doc("The run's name in events. The default is TEST-NUMBER.") @Nullable
        String name,

        @Doc("The run's number. The default follows the test's last run.")
        int number,

        @Doc("Labels that webhooks can select, beside the Test's.")
        Map<String, String> executionLabels,

        @Doc("Tell no webhook about the run.") boolean disableWebhooks,
        @Doc("Passed on in events.") @Nullable String testSuiteName,
        @Doc("Passed on in events.") @Nullable Context runningContext,

        @Doc("Makes no difference: every run is followed to its end.")
        boolean sync,

        @Doc("The object's own namespace, if given.") @Nullable
        String namespace,

        @Doc("The object's own namespace, if given.") @Nullable
        String executionNamespace,

        @Doc("Not supported: artifact storage.") @Nullable ObjectNode artifactRequest,
        @Doc("Not supported: artifact storage.") @Nullable String scraperTemplate,
        @Doc("Not supported: artifact storage.") @Nullable String scraperTemplateReference,
        @Doc("Not supported: artifact storage.") @Nullable String pvcTemplate,
        @Doc("Not supported: artifact storage.") @Nullable String pvcTemplateReference,
        @Doc("Not supported: schedules.") @Nullable String cronJobTemplate,
        @Doc("Not supported: schedules.") @Nullable String cronJobTemplateReference,

        @Doc("Not supported: workers of a distributed test.") @Nullable
        ObjectNode slavePodRequest,

        @Doc("Not supported: files from Testkube's object storage.") @JsonProperty("isVariablesFileUploaded")
        boolean variablesFileUploaded,

        @Doc("Not supported: Testkube's own versions of Secrets.") @Nullable
        String testSecretUUID,

        @Doc("Not supported: Testkube's own versions of Secrets.") @Nullable
        String testSuiteSecretUUID) {

    public enum ArgsMode {
        @JsonProperty("append")
        APPEND,
        @JsonProperty("override")
        OVERRIDE,
        @JsonProperty("replace")
        REPLACE
    }

    /** A ConfigMap or a Secret. */
    public record Attachment(
            @Doc("The object.") Named reference,
            @Doc("Mount it at mountPath.") boolean mount,
            @Doc("An absolute path.") @Nullable String mountPath,

            @Doc("Make a variable of each key. Variables that are named win.")
            boolean mapToVariables) {

        public String objectName() {
            return Text.first(reference.name());
        }
    }

    public record Context(
            @Doc("What started the run, such as user-cli.") @Nullable
            String type,

            @Doc("Any text.") @Nullable String context) {}

    public boolean scripted() {
        return Text.isSet(preRunScript) || Text.isSet(postRunScript);
    }
}
