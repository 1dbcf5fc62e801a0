package dev.settle.executor.pod;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.executor.model.CannotRun;
import dev.settle.executor.model.Recipe;
import dev.settle.executor.model.Request;
import dev.settle.executor.model.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pre-run and post-run scripts of a container executor. The command stays a list of arguments throughout. */
public final class Scripts {
    /** Starts the termination message when it was a script that failed, and not the test. */
    public static final String FAILURE = "script failed: ";

    private static final String ENTRYPOINT = "entrypoint.sh";
    private static final String SHELL = "/bin/sh";

    /** The trap also sees a sourced script that calls exit, or fails under set -e. */
    private static final String TEXT = """
            #!/bin/sh
            settle_stage=preRunScript
            settle_code=0
            settle_end() {
              settle_last=$?
              [ "$settle_code" -eq 0 ] || exit "$settle_code"
              if [ "$settle_stage" = preRunScript ] && [ "$settle_last" -eq 0 ]; then
                echo "%1$spreRunScript ended the shell before the command ran" >/dev/termination-log
                exit 1
              fi
              [ "$settle_last" -eq 0 ] ||
                echo "%1$s$settle_stage exited with code $settle_last" >/dev/termination-log
              exit "$settle_last"
            }
            settle_prerun() { %2$s; }
            settle_postrun() { %3$s; }
            trap settle_end EXIT
            set -e
            settle_prerun
            settle_stage=postRunScript
            "$@" || settle_code=$?
            settle_postrun
            """;

    private Scripts() {}

    /** By name, as they appear under /data. */
    static Map<String, String> files(Request request) {
        Map<String, String> files = new TreeMap<>();
        String before = add(files, "prerun.sh", request.preRunScript(), request.sourceScripts());
        String after = add(files, "postrun.sh", request.postRunScript(), request.sourceScripts());
        files.put(ENTRYPOINT, TEXT.formatted(FAILURE, before, after));
        return files;
    }

    /** Returns the line that runs the script. */
    private static String add(Map<String, String> files, String name, @Nullable String script, boolean sourced) {
        String text = Text.first(script);
        if (text.isEmpty()) {
            return ":";
        }
        files.put(name, text.startsWith("#!") ? text : "#!" + SHELL + " -e\n" + text);
        return (sourced ? ". " : "") + Recipe.DATA + "/" + name;
    }

    /** Makes the container run its command between the scripts. */
    static void wrap(ObjectNode container) {
        if (container.path("command").isEmpty()) {
            throw new CannotRun(
                    "Invalid",
                    "preRunScript and postRunScript need a command, in the Test or its Executor: "
                            + "settle does not look up the image's own");
        }
        ArrayNode args = Json.array(container.path("command")).addAll(Json.items(container.path("args")));
        container.setAll(Json.object("command", List.of(SHELL, Recipe.DATA + "/" + ENTRYPOINT), "args", args));
    }
}
