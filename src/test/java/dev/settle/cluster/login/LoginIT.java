package dev.settle.cluster.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.Api;
import dev.settle.cluster.Connection;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Login;
import dev.settle.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginIT {
    private static final Kind WHO_AM_I =
            new Kind("authentication.k8s.io", "v1", "SelfSubjectReview", "selfsubjectreviews", false);

    final TestCluster cluster = TestCluster.fresh();

    @Test
    void speaksHttp2WithChaCha20() throws IOException {
        Connection connection = Login.connect(Login.Options.of(cluster.kubeconfig()));

        try (Response response = connection
                .http()
                .newCall(new Request.Builder()
                        .url(connection.server() + "version")
                        .build())
                .execute()) {
            assertThat(response.protocol()).isEqualTo(Protocol.HTTP_2);
            assertThat(response.handshake().cipherSuite().javaName()).contains("CHACHA20");
        }
    }

    @Test
    void impersonates() {
        try (Api api = new Api(
                Login.connect(new Login.Options(null, null, null, "zoë", List.of("a", "b"), cluster.environment())))) {
            KubeObject review = api.create(new KubeObject(WHO_AM_I, Json.object()));

            assertThat(review.text("/status/userInfo/username")).isEqualTo("zoë");
            assertThat(review.at("/status/userInfo/groups"))
                    .map(group -> group.asText())
                    .contains("a", "b");
        }
    }

    @Test
    void explainsATokenThatIsNoLongerGood(@TempDir Path folder) throws IOException {
        String stale = Files.readString(cluster.kubeconfig()).replaceFirst("\"token\": \"", "$0stale-");

        try (Api api = new Api(Login.connect(Login.Options.of(Files.writeString(folder.resolve("config"), stale))))) {
            assertThatThrownBy(() -> api.getJson("/api")).hasMessageEndingWith("log in again");
        }
    }
}
