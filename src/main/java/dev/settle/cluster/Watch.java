package dev.settle.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import okhttp3.Call;

/** One watch request. Another thread may close it. */
public final class Watch implements AutoCloseable {
    private final Source source;
    private final Transport transport;
    private final Call call;

    /** As in a list, an object shares its equal parts with the one before it. */
    private JsonNode last = Json.object();

    public enum Type {
        ADDED,
        MODIFIED,
        DELETED,
        BOOKMARK
    }

    public interface Listener {
        /** The server accepted the watch. */
        default void opened() {}

        void on(Type type, KubeObject object);
    }

    Watch(Source source, Transport transport, Call call) {
        this.source = source;
        this.transport = transport;
        this.call = call;
    }

    /**
     * Delivers events until the server ends the watch.
     *
     * @throws ApiException with code 410 if the version is too old to continue from
     */
    public void run(Listener listener) {
        transport.read(call, stream -> {
            listener.opened();
            JsonParser in = Json.parser(stream);
            while (in.nextToken() == JsonToken.START_OBJECT) {
                readEvent(in, listener);
            }
            return true;
        });
    }

    private void readEvent(JsonParser in, Listener listener) throws IOException {
        String type = "";
        JsonNode object = Json.object();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            if (name.equals("type")) {
                type = in.getText();
            } else {
                object = (type.equals("ERROR") ? Fields.ALL : source.fields()).read(in, last);
            }
        }
        if (type.equals("ERROR")) {
            throw new ApiException(object.path("code").asInt(500), Transport.messageOf(object));
        }
        last = object;
        listener.on(Type.valueOf(type), new KubeObject(source.kind(), (ObjectNode) object));
    }

    @Override
    public void close() {
        call.cancel();
    }
}
