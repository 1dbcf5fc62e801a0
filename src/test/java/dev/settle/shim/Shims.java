package dev.settle.shim;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/** Shims for tests. */
public final class Shims {
    public static final String NAME = "demo-v2";
    public static final Ref REF = ShimApi.SPINKUBE.kind().ref("", NAME);
    public static final String URL = "https://example.test/shim.tar.gz";

    private Shims() {}

    /** For the nodes labelled wasm=true, all at once. The pairs replace fields of the spec. */
    public static KubeObject shim(String url, Object... pairs) {
        ObjectNode spec = Json.object(
                "nodeSelector", Map.of("wasm", "true"),
                "fetchStrategy", Json.object("anonHttp", Json.object("location", url)),
                "runtimeClass", Json.object("name", "demo", "handler", NAME),
                "rolloutStrategy", Json.object("type", "recreate"));
        return KubeObject.of(REF, "spec", spec.setAll(Json.object(pairs)));
    }

    public static ObjectNode rolling(Object maxUpdate) {
        return Json.object("type", "rolling", "rolling", Json.object("maxUpdate", maxUpdate));
    }

    public static String sha256(byte[] archive) {
        return DigestUtils.sha256Hex(archive);
    }

    public static Path file(KubeObject object) {
        try {
            Path file = Files.writeString(Files.createTempFile("shim", ".yaml"), Json.yaml(object));
            file.toFile().deleteOnExit();
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
