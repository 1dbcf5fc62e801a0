package dev.settle.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** HTTP downloads, bounded in size, time and attempts. No message holds a URL's password or query. */
public final class Downloads {
    private static final int ATTEMPTS = 4;
    private static final long TEXT_LIMIT = 64 * 1024;

    private Downloads() {}

    /** A failure that another attempt would only repeat. */
    private static final class Refused extends IOException {
        private static final long serialVersionUID = 1L;

        Refused(String message) {
            super(message);
        }
    }

    private interface Destination {
        OutputStream openEmpty() throws IOException;
    }

    /**
     * Saves a URL as a file, which appears only once it is whole and verified. A new file is private.
     *
     * @param sha256 the digest that it must have, or null
     * @param limit in bytes
     */
    public static void fetch(Host host, String url, @Nullable String sha256, long limit, Path target)
            throws IOException {
        AtomicFiles.Writer download = staged -> {
            get(host, url, sha256 != null, limit, () -> Files.newOutputStream(staged));
            if (sha256 != null) {
                String found = Sha256.of(staged);
                if (!found.equalsIgnoreCase(sha256)) {
                    throw new IOException("checksum mismatch: " + printable(url) + " has sha256 " + found + ", not "
                            + sha256.toLowerCase(Locale.ROOT));
                }
            }
        };
        AtomicFiles.write(target, download, AtomicFiles.PRIVATE);
    }

    /** A document of at most 64 KiB, such as a published checksum. */
    public static String text(Host host, String url) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        get(host, url, false, TEXT_LIMIT, () -> {
            content.reset();
            return content;
        });
        return content.toString(StandardCharsets.UTF_8);
    }

    /** The URL without its user, password, query and fragment, any of which may be a secret. */
    public static String printable(String url) {
        HttpUrl parsed = HttpUrl.parse(url);
        return parsed == null
                ? "the URL"
                : parsed.newBuilder()
                        .username("")
                        .password("")
                        .query(null)
                        .fragment(null)
                        .toString();
    }

    private static void get(Host host, String url, boolean pinned, long limit, Destination destination)
            throws IOException {
        HttpUrl parsed = HttpUrl.parse(url);
        if (parsed == null) {
            throw new IOException("cannot download: the location is not an http or https URL");
        }
        OkHttpClient client = new DownloadProxy(host.environment())
                .applyTo(new OkHttpClient.Builder())
                .connectTimeout(Duration.ofSeconds(15))
                .readTimeout(Duration.ofSeconds(30))
                .callTimeout(Duration.ofMinutes(10))
                .addNetworkInterceptor(chain -> {
                    if (parsed.isHttps() && !chain.request().isHttps() && !pinned) {
                        throw new Refused("it redirects from https to http, which is followed only with a checksum");
                    }
                    return chain.proceed(chain.request());
                })
                .build();
        for (int attempt = 1; ; attempt++) {
            try (Response response = client.newCall(request(parsed)).execute()) {
                save(response, limit, destination);
                return;
            } catch (IOException e) {
                String failure = "cannot download " + printable(url) + ": " + Causes.of(e);
                if (attempt == ATTEMPTS || e instanceof Refused || e instanceof SSLPeerUnverifiedException) {
                    throw new IOException(failure + (attempt > 1 ? " (" + attempt + " attempts)" : ""), e);
                }
                host.log(failure + "; trying again");
                host.pause(Duration.ofSeconds(1L << attempt));
            }
        }
    }

    private static Request request(HttpUrl url) {
        // Without "identity", a server that marks a .tar.gz as gzip-encoded would get it unpacked on the way.
        Request.Builder request =
                new Request.Builder().url(url).header("User-Agent", "settle").header("Accept-Encoding", "identity");
        if (!url.username().isEmpty()) {
            request.header("Authorization", Credentials.basic(url.username(), url.password(), StandardCharsets.UTF_8));
        }
        return request.build();
    }

    private static void save(Response response, long limit, Destination destination) throws IOException {
        int status = response.code();
        if (status != 200) {
            String message = "the server answered HTTP " + status;
            throw status >= 500 || status == 429 || status == 408 ? new IOException(message) : new Refused(message);
        }
        if (response.body().contentLength() > limit) {
            throw tooLarge(limit);
        }
        try (InputStream in = response.body().byteStream();
                OutputStream out = destination.openEmpty()) {
            if (IOUtils.copyLarge(in, out, 0, limit + 1, new byte[64 * 1024]) > limit) {
                throw tooLarge(limit);
            }
        }
    }

    private static Refused tooLarge(long limit) {
        return new Refused(
                "it is larger than the limit of " + (limit >= 1 << 20 ? (limit >> 20) + " MiB" : limit + " bytes"));
    }
}
