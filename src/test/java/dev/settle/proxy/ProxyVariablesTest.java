package dev.settle.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyVariablesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://api.example.test      | ''                        | true
            http://api.example.test       | ''                        | false
            https://localhost:6443        | ''                        | false
            https://127.0.0.2             | ''                        | false
            https://[::1]                 | ''                        | false
            https://api.example.test      | *                         | false
            https://api.example.test      | other.test, Example.test  | false
            https://example.test          | example.test              | false
            https://example.test          | .example.test             | true
            https://api.example.test      | *.example.test            | false
            https://badexample.test       | example.test              | true
            https://api.example.test:6443 | example.test:6443         | false
            https://api.example.test:6443 | example.test:443          | true
            https://192.0.2.7             | 192.0.2.7                 | false
            https://192.0.2.7             | 192.0.2.0/29              | false
            https://192.0.2.8             | 192.0.2.0/29              | true
            https://[2001:db8::1]         | 2001:db8::/32             | false
            https://[2001:db8::1]         | 192.0.2.0/0               | true
            https://[2001:db8::1]:6443    | [2001:db8::1]:6443        | false
            """)
    void followsGosRules(String url, String noProxy, boolean proxied) {
        Map<String, String> environment = Map.of("https_proxy", "proxy.test:3128", "NO_PROXY", noProxy);

        assertThat(ProxyVariables.proxyFor(HttpUrl.get(url), environment).isPresent())
                .isEqualTo(proxied);
    }
}
