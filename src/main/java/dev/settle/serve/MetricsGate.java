package dev.settle.serve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.host.Sha256;
import dev.settle.reconcile.Permission;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Asks the API server who holds a bearer token, and whether RBAC lets them get {@code /metrics}. */
public final class MetricsGate {
    public static final String PATH = "/metrics";
    /** A token made for this audience opens the metrics and nothing else, so it is the safe one to send in clear. */
    private static final String AUDIENCE = "settle";

    private static final Kind TOKEN_REVIEW =
            new Kind("authentication.k8s.io", "v1", "TokenReview", "tokenreviews", false);
    private static final Kind ACCESS_REVIEW =
            new Kind("authorization.k8s.io", "v1", "SubjectAccessReview", "subjectaccessreviews", false);
    private static final Duration REMEMBERED_FOR = Duration.ofMinutes(1);
    private static final int REMEMBERED_TOKENS = 256;
    private static final int TOKEN_LIMIT = 16 * 1024;
    private static final String BEARER = "Bearer ";

    private final Api api;
    /** When each token, by its digest, was last allowed. */
    private final Map<String, Long> allowed = new ConcurrentHashMap<>();

    enum Verdict {
        ALLOWED,
        UNKNOWN,
        FORBIDDEN,
        UNDECIDED
    }

    MetricsGate(Api api) {
        this.api = api;
    }

    public static List<Permission> permissions() {
        return List.of(
                Permission.to(Permission.Scope.CLUSTER, TOKEN_REVIEW, "create"),
                Permission.to(Permission.Scope.CLUSTER, ACCESS_REVIEW, "create"));
    }

    /** @param authorization the request's header, or empty */
    Verdict judge(String authorization) {
        if (!authorization.regionMatches(true, 0, BEARER, 0, BEARER.length()) || authorization.length() > TOKEN_LIMIT) {
            return Verdict.UNKNOWN;
        }
        String token = authorization.substring(BEARER.length()).strip();
        String digest = Sha256.of(token.getBytes(StandardCharsets.UTF_8));
        allowed.values().removeIf(since -> System.nanoTime() - since > REMEMBERED_FOR.toNanos());
        if (allowed.containsKey(digest)) {
            return Verdict.ALLOWED;
        }
        try {
            Optional<JsonNode> user = holder(token, List.of(AUDIENCE)).or(() -> holder(token, List.of()));
            if (user.isEmpty()) {
                return Verdict.UNKNOWN;
            } else if (!mayRead(user.get())) {
                return Verdict.FORBIDDEN;
            }
        } catch (ApiException e) {
            return Verdict.UNDECIDED;
        }
        if (allowed.size() < REMEMBERED_TOKENS) {
            allowed.put(digest, System.nanoTime());
        }
        return Verdict.ALLOWED;
    }

    /** @param audiences none for the API server's own */
    private Optional<JsonNode> holder(String token, List<String> audiences) {
        JsonNode status = review(TOKEN_REVIEW, Json.object("token", token, "audiences", audiences));
        return Optional.of(status.path("user"))
                .filter(user -> status.path("authenticated").asBoolean());
    }

    private boolean mayRead(JsonNode user) {
        JsonNode spec = Json.object(
                "user", user.get("username"),
                "uid", user.get("uid"),
                "groups", user.get("groups"),
                "extra", user.get("extra"),
                "nonResourceAttributes", Json.object("verb", "get", "path", PATH));
        return review(ACCESS_REVIEW, spec).path("allowed").asBoolean();
    }

    private JsonNode review(Kind kind, JsonNode spec) {
        return api.create(KubeObject.of(kind.ref("", ""), "spec", spec)).at("/status");
    }
}
