package dev.settle.bench.commands;

import static dev.settle.bench.commands.Script.prints;
import static dev.settle.executor.model.Kinds.TEST;

import dev.settle.bench.stage.Server;
import dev.settle.bench.stage.Stage;
import dev.settle.bench.stage.Work;
import java.io.IOException;

/** The commands that belong to no feature. */
final class General {
    private static final String A_TEST = "\\btest-\\d+";

    private General() {}

    static void manifests(Script script) throws IOException {
        int n = script.size();
        Stage stage = script.stage();
        stage.write("tests.json", Work.tests(n));
        script.time("completion bash", prints(1, "^ *complete .*settle"));
        script.time("controller manifests --image example.test/settle:1", prints(1, "^kind: .Deployment"));
        script.time("validate -f tests.json -o name", prints(n, A_TEST));
        script.time("plan -f tests.json", prints(n, A_TEST).and(script.leaves(0, TEST, test -> true)));
        stage.withMatureCrds();
        script.time("apply -f tests.json", script.leaves(n, TEST, "Ready"));
        script.time("apply -f tests.json, again", prints(n, A_TEST));
        script.time("plan -f tests.json --exit-code, with nothing to do", prints(n, A_TEST));
        script.time("status", prints(n, A_TEST));
        script.time("kubectl settle status", prints(n, A_TEST));
        script.time("__complete executor run ''", prints(n, A_TEST));
        script.time("controller install --image example.test/settle:1 --no-wait", prints(1, "^deployment"));
        script.time("controller uninstall", prints(1, "^deployment.* deleted"));
        try (Server server = new Server(stage)) {
            script.rows().accept("`controller serve`, until it has seen them all", server.startUp(n + 1));
        }
        script.time("delete -f tests.json", script.leaves(0, TEST, test -> true));
    }

    /** The memory is the command's, and not that of the sandbox which it leaves running. */
    static void sandbox(Script script) throws IOException {
        Stage stage = script.stage();
        script.time(
                "sandbox up --nodes N",
                up -> stage.settle("queue", "nodes", "--sandbox", "-o", "name")
                        .printing(script.size(), "worker-|control-plane"));
        script.time("sandbox env", prints(1, "^export KUBECONFIG="));
        script.time("sandbox down", down -> stage.settle("sandbox", "env").await(4));
    }
}
