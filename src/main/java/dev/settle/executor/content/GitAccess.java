package dev.settle.executor.content;

import dev.settle.cluster.login.Trust;
import dev.settle.executor.content.ContentAgent.Order;
import dev.settle.executor.model.Text;
import dev.settle.host.Host;
import dev.settle.proxy.ProxyVariables;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.TrustManager;
import okhttp3.HttpUrl;
import org.eclipse.jgit.api.TransportConfigCallback;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.JDKHttpConnectionFactory;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;

/** How a repository is reached: its credentials, the proxy, and the certificates to trust. */
final class GitAccess extends JDKHttpConnectionFactory implements TransportConfigCallback {
    private final HttpUrl url;
    private final boolean bearer;
    private final String username;
    private final String token;
    private final Map<String, String> environment;
    /** Empty for Java's own. */
    private final TrustManager[] trust;

    GitAccess(Order order, Host host) throws IOException {
        this.url = HttpUrl.get(order.url());
        this.bearer = order.bearer();
        // A Secret made with echo ends in a newline, which no header can carry.
        this.username = Text.first(host.environment().get(ContentAgent.USERNAME), url.username())
                .strip();
        this.token = Text.first(host.environment().get(ContentAgent.TOKEN), url.password())
                .strip();
        this.environment = host.environment();
        this.trust = order.certificates() ? trusting(host.path(ContentAgent.CERTIFICATES)) : new TrustManager[0];
    }

    /** Without credentials, because JGit quotes it in errors and writes it into the checkout. */
    String url() {
        return url.newBuilder().username("").password("").toString();
    }

    @Override
    public void configure(Transport transport) {
        TransportHttp http = (TransportHttp) transport;
        http.setHttpConnectionFactory(this);
        if (bearer) {
            http.setAdditionalHeaders(Map.of("Authorization", "Bearer " + token));
        } else if (!token.isEmpty() || !username.isEmpty()) {
            http.setCredentialsProvider(new UsernamePasswordCredentialsProvider(Text.first(username, "git"), token));
        }
    }

    @Override
    public HttpConnection create(URL target, Proxy systemProxy) throws IOException {
        HttpUrl next = HttpUrl.get(target.toString());
        // JGit follows a redirect, and would log in wherever it leads.
        if (!(token.isEmpty() && username.isEmpty()) && !isSameServer(next)) {
            throw new TransportException("it redirects to " + next.host() + ":" + next.port()
                    + ", which is not given the credentials; put the new address in uri");
        }
        Proxy proxy = ProxyVariables.proxyFor(next, environment)
                .flatMap(ProxyVariables::httpUrl)
                .map(ProxyVariables::httpProxy)
                .orElse(Proxy.NO_PROXY);
        HttpConnection connection = super.create(target, proxy);
        if (trust.length > 0 && target.getProtocol().equals("https")) {
            try {
                connection.configure(null, trust, null);
            } catch (GeneralSecurityException e) {
                throw new IOException("cannot use the certificates of certificateSecret", e);
            }
        }
        return connection;
    }

    private boolean isSameServer(HttpUrl other) {
        boolean upgraded = url.port() == HttpUrl.defaultPort("http") && other.port() == HttpUrl.defaultPort("https");
        return other.host().equals(url.host()) && (other.port() == url.port() || upgraded);
    }

    private static TrustManager[] trusting(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{crt,pem}")) {
            List<Certificate> authorities = new ArrayList<>();
            for (Path file : files) {
                try (InputStream in = Files.newInputStream(file)) {
                    authorities.addAll(CertificateFactory.getInstance("X.509").generateCertificates(in));
                }
            }
            return authorities.isEmpty() ? new TrustManager[0] : new TrustManager[] {Trust.only(authorities)};
        } catch (GeneralSecurityException e) {
            throw new IOException("a .crt or .pem key of certificateSecret is not a certificate: " + e.getMessage(), e);
        }
    }

    /** JGit would read a user's git configuration, and write a file of its own into the home folder. */
    static void ignoreConfigFiles() {
        FS.FileStoreAttributes.setBackground(true);
        if (!(SystemReader.getInstance() instanceof NoConfigFiles)) {
            SystemReader.setInstance(new NoConfigFiles(SystemReader.getInstance()));
        }
    }

    private static final class NoConfigFiles extends SystemReader.Delegate {
        NoConfigFiles(SystemReader system) {
            super(system);
        }

        @Override
        public FileBasedConfig openUserConfig(Config parent, FS fs) {
            return openJGitConfig(parent, fs);
        }

        @Override
        public FileBasedConfig openSystemConfig(Config parent, FS fs) {
            return openJGitConfig(parent, fs);
        }

        @Override
        public FileBasedConfig openJGitConfig(Config parent, FS fs) {
            FileBasedConfig config = new FileBasedConfig(parent, null, fs) {
                @Override
                public void load() {
                    // There is no file.
                }

                @Override
                public void save() {
                    // There is no file.
                }

                @Override
                public boolean isOutdated() {
                    return false;
                }
            };
            // After a fetch JGit would tidy up in the background, and its lock file would vanish as the tree is walked.
            config.setBoolean("gc", null, "autoDetach", false);
            return config;
        }
    }
}
