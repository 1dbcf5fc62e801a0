package dev.settle.shim.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import okio.Buffer;
import okio.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The call itself is made by every end-to-end test that installs a shim. */
class CriSocketTest {
    /** A protobuf field, with its length in two bytes. */
    private static Buffer field(Buffer message, int number, ByteString value) {
        return message.writeByte(number << 3 | 2)
                .writeByte((value.size() & 0x7f) | 0x80)
                .writeByte(value.size() >> 7)
                .write(value);
    }

    private static ByteString entry(String key, String value) {
        return field(field(new Buffer(), 1, ByteString.encodeUtf8(key)), 2, ByteString.encodeUtf8(value))
                .readByteString();
    }

    @Test
    void theRuntimesAreReadFromTheConfigAmongOtherFields() throws IOException {
        Buffer response = field(new Buffer(), 1, ByteString.decodeHex("0a021001"));
        field(response, 2, entry("golang", "x".repeat(300)));
        field(
                response,
                2,
                entry("config", "{\"containerd\": {\"runtimes\": {\"spin\": {\"runtimeType\": \"/bin/spin\"}}}}"));
        response.writeByte(5 << 3).writeByte(1);

        assertThat(CriSocket.runtimesIn(response.readByteString())).isEqualTo(Map.of("spin", "/bin/spin"));
    }

    @Test
    void aStatusWithoutRuntimesIsNoProofOfHealth() {
        assertThatThrownBy(() -> CriSocket.runtimesIn(ByteString.EMPTY)).hasMessageContaining("does not list");
    }

    @Test
    void aMissingSocketIsWorthWaitingFor(@TempDir Path folder) {
        assertThatThrownBy(() -> CriSocket.status(folder.resolve("s")))
                .isInstanceOf(IOException.class)
                .isNotInstanceOf(Cri.NotLoaded.class);
    }
}
