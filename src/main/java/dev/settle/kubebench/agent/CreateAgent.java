package dev.settle.kubebench.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.Document;
import dev.settle.cluster.Ref;
import dev.settle.host.Host;
import dev.settle.kubebench.agent.Creation.Created;
import dev.settle.kubebench.model.CopyResult;
import dev.settle.kubebench.model.Tags;
import dev.settle.kubebench.model.Task;
import dev.settle.kubebench.model.Verdict;
import dev.settle.text.Prose;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Runs a resource task: creates its objects, waits for them if asked to, and fails if any of them does. */
public final class CreateAgent extends ClusterAgent<CreateRequest> {
    public static final String NAME = "kubebench-create";
    /** Starts the message of a task whose time ran out. */
    public static final String TIMED_OUT = "timed out: ";

    private static final int NAMED = 5;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<CreateRequest> requestType() {
        return CreateRequest.class;
    }

    @Override
    String run(CreateRequest asked, Host host, Api api, LiveView view) throws IOException {
        Map<String, String> values = asked.values(host);
        CreateRequest request = asked.filled(values);
        TaskScope scope = request.scope().in(api);
        List<Document> parsed = documents(request, values, host);
        Blueprint.check(parsed);
        List<JsonNode> documents = parsed.stream().map(Document::json).toList();
        Task.AutoWatch watch = request.watch();
        List<Awaiting> plan = watch == null ? List.of() : Awaiting.plan(documents, watch);

        Blueprint blueprint = new Blueprint(request, scope, values.getOrDefault(Tags.UID, ""), documents);
        List<Created> created =
                new Creation(api, scope, blueprint, documents, request.copies(), new Retries(host)).run();
        created.forEach(one -> host.log("created " + one.object()));
        TaskFiles files = new TaskFiles(host, scope);
        files.created(created.stream().map(Created::object).toList());
        if (watch != null) {
            Map<Ref, CopyResult> results =
                    new Vigil(api, view, host, scope, watch, request.metrics()).keep(created, plan);
            files.watched(results);
            judge(List.copyOf(results.values()), request.copies());
        }
        return files.report(request.outputs());
    }

    private static List<Document> documents(CreateRequest request, Map<String, String> values, Host host)
            throws IOException {
        String path = request.manifestPath();
        if (path != null) {
            return read(host, path);
        }
        String inSecret = host.environment().getOrDefault(CreateRequest.MANIFEST_VARIABLE, "");
        return Tags.parse(Objects.requireNonNullElse(request.manifest(), inSecret), "manifest", values);
    }

    private static void judge(List<CopyResult> results, int copies) throws IOException {
        List<CopyResult> bad =
                results.stream().filter(result -> result.verdict().isFailure()).toList();
        if (bad.isEmpty()) {
            return;
        }
        Function<CopyResult, String> name =
                result -> copies > 1 ? "copy " + result.copy() + " (" + result.object() + ")" : result.object();
        CopyResult first = bad.get(0);
        List<String> others = bad.stream().skip(1).map(name).toList();
        String also = others.isEmpty() ? "" : ", like " + Prose.some(others, NAMED) + ",";
        throw new IOException(
                first.verdict() == Verdict.Timeout
                        ? TIMED_OUT + name.apply(first) + also + " was " + first.message()
                        : name.apply(first) + also + " failed"
                                + (first.message().isEmpty() ? "" : ": " + first.message()));
    }
}
