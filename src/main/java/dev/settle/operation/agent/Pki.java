package dev.settle.operation.agent;

import dev.settle.cluster.login.Trust;
import dev.settle.host.Host;
import dev.settle.operation.model.LeafCertificate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** The certificates of a control-plane node: those on its disk, and the one that its API server presents. */
record Pki(Host host, Optional<StaticPod> apiServer) {
    private static final int CONNECT_MILLIS = 3000;

    static Pki of(Host host) throws IOException {
        return new Pki(host, StaticPod.read(host, "kube-apiserver"));
    }

    String folder() {
        return apiServer
                .flatMap(pod -> pod.flag("tls-cert-file"))
                .filter(file -> file.endsWith("/apiserver.crt"))
                .map(file -> file.substring(0, file.lastIndexOf('/')))
                .orElse("/etc/kubernetes/pki");
    }

    /** Empty if the node has none, as with an external etcd. */
    Optional<X509Certificate> read(LeafCertificate leaf) throws IOException {
        Path file = host.path(leaf.path(folder()));
        if (!Files.exists(file)) {
            return Optional.empty();
        } else if (!leaf.inKubeconfig()) {
            return Optional.of(parse(Files.readAllBytes(file), file));
        }
        String data =
                StaticPod.yaml(file).at("/users/0/user/client-certificate-data").asText();
        return data.isEmpty()
                ? Optional.empty()
                : Optional.of(parse(Base64.getMimeDecoder().decode(data), file));
    }

    /** False for one that is signed elsewhere, as those of an external etcd are. */
    boolean canRenew(LeafCertificate leaf) throws IOException {
        return host.has(folder() + "/" + leaf.authorityKey())
                && (!leaf.isForEtcd() || StaticPod.read(host, "etcd").isPresent());
    }

    /** @throws IOException if the API server does not answer with a certificate from the cluster's authority */
    X509Certificate served(StaticPod pod) throws IOException {
        InetSocketAddress address = new InetSocketAddress(
                pod.require("advertise-address"),
                Integer.parseInt(pod.flag("secure-port").orElse("6443")));
        try (SSLSocket socket =
                (SSLSocket) trustingTheCluster().getSocketFactory().createSocket()) {
            socket.setSoTimeout(CONNECT_MILLIS);
            socket.connect(address, CONNECT_MILLIS);
            socket.startHandshake();
            return (X509Certificate) socket.getSession().getPeerCertificates()[0];
        }
    }

    private SSLContext trustingTheCluster() throws IOException {
        // While the authority is being replaced, the file holds both the old one and the new.
        try (InputStream authorities = Files.newInputStream(host.path(folder() + "/ca.crt"))) {
            TrustManager trust =
                    Trust.only(CertificateFactory.getInstance("X.509").generateCertificates(authorities));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    private static X509Certificate parse(byte[] pem, Path file) throws IOException {
        try {
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem));
        } catch (CertificateException e) {
            throw new IOException(file + " holds no readable certificate", e);
        }
    }
}
