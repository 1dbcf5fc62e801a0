package dev.settle.webhook.http;

import dev.settle.cluster.Json;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** A request. Any part of it may be a secret, so no message quotes one. Header names are without case. */
public record Post(String url, Map<String, String> headers, String body) {
    /** The most characters of URL and headers together. */
    public static final int MAX_HEAD = 64 * 1024;

    private static final Pattern HEADER_NAME = Pattern.compile("[-!#$%&'*+.^_`|~0-9A-Za-z]+");

    public Post {
        Map<String, String> sorted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        sorted.putAll(headers);
        sorted.putIfAbsent("Content-Type", "application/json");
        headers = Collections.unmodifiableMap(sorted);
    }

    /** Why this cannot be sent, if its form is the reason. */
    public Optional<String> flaw() {
        if (host().isEmpty()) {
            return Optional.of("uri does not give an http or https URL");
        } else if (!headers.keySet().stream()
                .allMatch(name -> HEADER_NAME.matcher(name).matches())) {
            return Optional.of("a name in headers is empty, or has a space or another character that HTTP forbids");
        } else if (url.length() + headers.toString().length() > MAX_HEAD) {
            return Optional.of("uri and headers give more than " + MAX_HEAD / 1024 + " KiB");
        }
        return Optional.empty();
    }

    public Optional<String> host() {
        return Optional.ofNullable(HttpUrl.parse(url)).map(HttpUrl::host);
    }

    /** Whether the body is said to be JSON and is not. Some receivers take it all the same. */
    public boolean hasInvalidJson() {
        if (!headers.getOrDefault("Content-Type", "").contains("json")) {
            return false;
        }
        try {
            // In brackets, text after the first value is an error too.
            return Json.parse("[" + body + "]").size() != 1;
        } catch (IllegalArgumentException e) {
            return true;
        }
    }

    /** With the Standard Webhooks headers. The id is the same on every attempt, and the time is not. */
    public Post stamped(String id, Instant time, Signer signer) {
        Map<String, String> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        more.putAll(headers);
        more.put("webhook-id", id);
        more.put("webhook-timestamp", Long.toString(time.getEpochSecond()));
        signer.signature(id, time, body).ifPresent(signature -> more.put("webhook-signature", signature));
        return new Post(url, more, body);
    }

    @Override
    public String toString() {
        return "a webhook request";
    }
}
