package dev.settle.cluster.login;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

class ProxiesTest {
    @Test
    void refusesWhatItCannotSpeakWithoutShowingThePassword() {
        assertThatThrownBy(() -> Proxies.route(new OkHttpClient.Builder(), "https://me:hunter2@proxy.test"))
                .hasMessage("the proxy must be an http:// or socks5:// URL");
    }
}
