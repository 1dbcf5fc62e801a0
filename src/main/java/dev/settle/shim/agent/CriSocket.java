package dev.settle.shim.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import okhttp3.ConnectionSpec;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.ByteString;

/** The CRI's {@code Status} call, made directly: many nodes have no crictl, and each distribution hides its ctr. */
final class CriSocket {
    // A gRPC frame that holds StatusRequest{verbose: true}.
    private static final ByteString VERBOSE = ByteString.decodeHex("00000000020801");
    private static final int FRAME_HEADER = 5;
    private static final int INFO_FIELD = 2;
    private static final String UNIMPLEMENTED = "12";

    private CriSocket() {}

    static Map<String, String> status(Path socket) throws IOException {
        OkHttpClient client = new OkHttpClient.Builder()
                .socketFactory(new UnixSocket.Factory(socket))
                .dns(name -> List.of(InetAddress.getLoopbackAddress()))
                .proxy(Proxy.NO_PROXY)
                .protocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE))
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .callTimeout(Duration.ofSeconds(10))
                .build();
        Request request = new Request.Builder()
                .url("http://localhost/runtime.v1.RuntimeService/Status")
                .header("te", "trailers")
                .post(RequestBody.create(VERBOSE, MediaType.get("application/grpc")))
                .build();
        try (Response response = client.newCall(request).execute()) {
            ByteString body = response.body().byteString();
            if (UNIMPLEMENTED.equals(response.header("grpc-status"))) {
                throw new Cri.NotLoaded();
            }
            if (body.size() < FRAME_HEADER) {
                throw new IOException("containerd's CRI plugin answers: " + response.header("grpc-message", "nothing"));
            }
            return runtimesIn(body.substring(FRAME_HEADER));
        } finally {
            client.connectionPool().evictAll();
        }
    }

    /** containerd puts its loaded config, as JSON, in the reply's {@code info} map. */
    static Map<String, String> runtimesIn(ByteString statusResponse) throws IOException {
        Map<String, String> runtimes = new TreeMap<>();
        for (ByteString entry : fields(statusResponse, INFO_FIELD)) {
            if (fields(entry, 1).contains(ByteString.encodeUtf8("config"))) {
                JsonNode config = Json.parse(fields(entry, 2).get(0).utf8());
                config.at("/containerd/runtimes")
                        .properties()
                        .forEach(runtime -> runtimes.put(
                                runtime.getKey(),
                                runtime.getValue().path("runtimeType").asText()));
            }
        }
        if (runtimes.isEmpty()) {
            throw new IOException("the CRI's status does not list containerd's runtimes");
        }
        return runtimes;
    }

    /** The values of one field of a protobuf message that holds only numbers, strings and messages. */
    private static List<ByteString> fields(ByteString message, int number) throws IOException {
        List<ByteString> values = new ArrayList<>();
        Buffer in = new Buffer().write(message);
        while (!in.exhausted()) {
            long tag = varint(in);
            long length = varint(in);
            ByteString value = (tag & 7) == 0 ? ByteString.EMPTY : in.readByteString(length);
            if (tag >> 3 == number) {
                values.add(value);
            }
        }
        return values;
    }

    private static long varint(Buffer in) throws IOException {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.readByte();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
