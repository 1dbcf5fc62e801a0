package dev.settle.cluster.login;

import okhttp3.HttpUrl;

/** The context that was chosen, with its cluster and its user. */
public record Target(String context, String namespace, Entry cluster, Entry user) {
    public HttpUrl server() {
        String server = cluster.text("server").orElseThrow(() -> cluster.refusal("it has no server"));
        HttpUrl url = HttpUrl.parse(server.contains("://") ? server : "https://" + server);
        if (url == null) {
            throw cluster.refusal("its server is not an http or https URL");
        }
        // Messages show this URL.
        return url.newBuilder().username("").password("").build();
    }

    /** The name that the server's certificate must have. */
    String serverName() {
        return cluster.text("tls-server-name").orElseGet(() -> server().host());
    }
}
