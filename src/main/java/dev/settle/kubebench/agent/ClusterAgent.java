package dev.settle.kubebench.agent;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Document;
import dev.settle.cluster.Login;
import dev.settle.cluster.Manifests;
import dev.settle.host.Agent;
import dev.settle.host.Host;
import java.io.IOException;
import java.util.List;

/** An agent that works on the cluster, with the rights of its pod's service account and no others. */
abstract class ClusterAgent<R> implements Agent<R> {
    abstract String run(R request, Host host, Api api, LiveView view) throws IOException;

    @Override
    public final String run(R request, Host host) throws IOException {
        Login.Options inPod = new Login.Options(null, null, null, null, List.of(), host.environment());
        try (Api api = new Api(Login.connect(inPod));
                LiveView view = new LiveView(api)) {
            return run(request, host, api, view);
        } catch (ApiException | BadInputException | IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    static List<Document> read(Host host, String manifestPath) throws IOException {
        return Manifests.read(host.path(manifestPath));
    }
}
