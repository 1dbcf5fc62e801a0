package dev.settle.cluster;

import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/**
 * A way to one API server.
 *
 * @param context its name, for people
 * @param namespace where namespaced objects go unless they say otherwise
 * @param http a client that adds the credentials and the impersonation headers itself
 */
public record Connection(String context, HttpUrl server, String namespace, OkHttpClient http) {}
