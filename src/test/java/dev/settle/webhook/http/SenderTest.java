package dev.settle.webhook.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.webhook.Fixtures;
import dev.settle.webhook.Receiver;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SenderTest {
    private final Receiver receiver = new Receiver();

    @AfterEach
    void stop() {
        receiver.close();
    }

    private Reply send() {
        return Sender.send(new Post(receiver.url(), Map.of(), "{}"), AddressGuard.LOCAL);
    }

    @ParameterizedTest
    @CsvSource({
        "200, ACCEPTED",
        "204, ACCEPTED",
        "400, REJECTED",
        "413, REJECTED",
        "401, TRY_AGAIN",
        "404, TRY_AGAIN",
        "408, TRY_AGAIN",
        "429, TRY_AGAIN",
        "500, TRY_AGAIN",
        "503, TRY_AGAIN",
        "410, GONE"
    })
    void makesOneRequestAndJudgesTheStatus(int status, Reply.Verdict verdict) {
        receiver.answer(status);
        assertThat(send()).isEqualTo(Reply.of(verdict, "HTTP " + status));
        assertThat(receiver.requests()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307})
    void followsNoRedirect(int status) {
        try (Receiver other = new Receiver()) {
            receiver.answer(status, Map.of("Location", other.url()), "");
            assertThat(send())
                    .isEqualTo(Reply.of(Reply.Verdict.TRY_AGAIN, "HTTP " + status + " (redirects are not followed)"));
            assertThat(other.requests()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"120, PT2M", "0, PT0S", "soon, PT0S", "-5, PT0S", "86400, PT1H", "99999999999999999999, PT1H"})
    void readsRetryAfter(String header, Duration wait) {
        receiver.answer(503, Map.of("Retry-After", header), "");
        assertThat(send().retryAfter()).isEqualTo(wait);
        assertThat(receiver.requests()).hasSize(1);
    }

    @Test
    void readsRetryAfterAsADate() {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(30));
        receiver.answer(429, Map.of("Retry-After", date), "");
        assertThat(send().retryAfter()).isBetween(Duration.ofMinutes(25), Duration.ofMinutes(30));
    }

    @Test
    void readsOnlyTheStartOfALongAnswer() {
        receiver.answer(400, Map.of(), "x".repeat(8 << 20));
        assertThat(send().text()).hasSize(1024);
    }

    @Test
    void namesNoPartOfTheUrlWhenNothingAnswers() {
        receiver.answer(0);
        assertThat(send().detail()).isEqualTo("the connection broke, or a proxy refused it");
        receiver.close();
        assertThat(send()).isEqualTo(Reply.of(Reply.Verdict.TRY_AGAIN, "cannot connect"));
    }

    @Test
    void sendsHeadersAndTheUrlsPassword() {
        String url = receiver.url().replace("//", "//ann:secret@") + "?a=b";
        Sender.send(new Post(url, Map.of("content-type", "text/plain", "X-Name", "one"), "héllo"), AddressGuard.LOCAL);
        Receiver.Request request = receiver.requests().get(0);
        assertThat(request.target()).isEqualTo("/hook?a=b");
        assertThat(request.body()).isEqualTo("héllo");
        assertThat(request.headers().get("Content-Type")).containsExactly("text/plain");
        assertThat(request.headers().get("X-Name")).containsExactly("one");
        assertThat(request.headers().get("Authorization")).containsExactly("Basic YW5uOnNlY3JldA==");
    }

    @Test
    void signsWithEachKeyOfARotation() {
        String next = Fixtures.key("the key that comes after this one");
        Signer signer = Signer.of(Fixtures.KEY + "\n" + next + "\n").orElseThrow();
        Sender.send(
                new Post(receiver.url(), Map.of(), "{\"a\": \"é\"}").stamped("id1", Instant.now(), signer),
                AddressGuard.LOCAL);
        Receiver.Request request = receiver.requests().get(0);
        assertThat(request.id()).isEqualTo("id1");
        assertThat(request.isSignedWith(Fixtures.KEY)).isTrue();
        assertThat(request.isSignedWith(next)).isTrue();
        assertThat(request.isSignedWith(Fixtures.key("some other key"))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "plain", "whsec_", "whsec_!!!"})
    void refusesWhatIsNoKey(String text) {
        assertThat(Signer.of(text)).isEmpty();
    }
}
