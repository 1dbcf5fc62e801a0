package dev.settle.sandbox;

import dev.settle.host.AtomicFiles;
import dev.settle.host.Downloads;
import dev.settle.host.FolderHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import okio.BufferedSource;
import okio.HashingSink;
import okio.Okio;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** An archive of etcd, kube-apiserver and kubectl, as the controller-tools project publishes it. */
record EnvtestRelease(String url, String sha512) {
    private static final String VERSION = "v1.30.0";
    private static final long LIMIT = 512L << 20;

    /** From envtest-releases.yaml in kubernetes-sigs/controller-tools. */
    private static final Map<String, String> SHA512 = Map.of(
            "darwin-amd64",
                    "e705b35189052880afefeac72797834d2750bfcfc8971dd913cc2b5575ea7222"
                            + "e9cfa3ebb38a5e5deec8f06089ecc654beaf9c4fe990acf41e57758c26b3d62a",
            "darwin-arm64",
                    "48c1fa5555f021f8aa365faaa96b106804ce5e3022142a2a166bc91ecd5b22da"
                            + "79f012d20c1a4963e0236df00a214f3311cdd842de4ab19442ca1c83b3bcb859",
            "linux-amd64",
                    "d53870e1a6c9b3b50366489a9387f4e254c664955e932e3e25e2088bb437b270"
                            + "bfab75d241b50849233f9a34bb1f08b41567ebb81ea29352104ae0f5b1cb9e88",
            "linux-arm64",
                    "140748efaa394598f50175e809cd53896881ed046d93ebdfbd5442100f68b3d8"
                            + "d51fd22f8cf1ae06a6e43473897b789df0db6e0ae6c45c8320b000d5ee900005");

    static EnvtestRelease forThisMachine() throws IOException {
        String system =
                System.getProperty("os.name").replace("Mac OS X", "darwin").replace("Linux", "linux");
        String processor =
                System.getProperty("os.arch").replace("x86_64", "amd64").replace("aarch64", "arm64");
        String platform = system + "-" + processor;
        String sha512 = SHA512.get(platform);
        if (sha512 == null) {
            throw new IOException("there is no envtest release for " + platform);
        }
        String tag = "envtest-" + VERSION;
        return new EnvtestRelease(
                "https://github.com/kubernetes-sigs/controller-tools/releases/download/" + tag + "/" + tag + "-"
                        + platform + ".tar.gz",
                sha512);
    }

    /** Downloads the archive into one folder and, once it is verified, unpacks its programs into the other. */
    void unpack(Path scratch, Path into, Map<String, String> environment) throws IOException {
        Path archive = scratch.resolve("envtest.tar.gz");
        Downloads.fetch(new FolderHost(scratch, environment), url, null, LIMIT, archive);
        try (BufferedSource content = Okio.buffer(Okio.source(archive));
                HashingSink digest = HashingSink.sha512(Okio.blackhole())) {
            content.readAll(digest);
            if (!digest.hash().hex().equals(sha512)) {
                throw new IOException(
                        "checksum mismatch: " + url + " is not the archive that this version of settle pins");
            }
        }
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                String name = entry.getName().substring(entry.getName().lastIndexOf('/') + 1);
                if (Binaries.FETCHED.contains(name)) {
                    AtomicFiles.write(
                            into.resolve(name),
                            staged -> Files.copy(tar, staged, StandardCopyOption.REPLACE_EXISTING),
                            AtomicFiles.EXECUTABLE);
                }
            }
        }
    }
}
