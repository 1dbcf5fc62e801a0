package dev.settle.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.BadInputException;
import dev.settle.testing.Archives;
import dev.settle.testing.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import okio.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinariesTest {
    private static final byte[] RELEASE = Archives.of(
            "controller-tools/envtest/etcd", "e", "controller-tools/envtest/kube-apiserver", "k", "../elsewhere", "x");

    private final List<String> progress = new ArrayList<>();

    @TempDir
    Path home;

    @Test
    void theAssetsFolderComesBeforePathAndPathBeforeTheCache() throws IOException {
        Path cache = programs(".cache/settle/kubernetes");
        Path path = programs("bin");
        Path assets = programs("assets");

        assertThat(find(Map.of("HOME", home.toString())).etcd()).hasParent(cache);
        assertThat(find(Map.of("HOME", home.toString(), "PATH", path.toString()))
                        .etcd())
                .hasParent(path);
        assertThat(find(Map.of("PATH", path.toString(), "KUBEBUILDER_ASSETS", assets.toString()))
                        .etcd())
                .hasParent(assets);
        assertThat(progress).isEmpty();
    }

    @Test
    void anAssetsFolderWithoutTheProgramsIsAnErrorAndNotSkipped() {
        assertThatThrownBy(() -> find(Map.of("KUBEBUILDER_ASSETS", home.toString())))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("KUBEBUILDER_ASSETS");
    }

    @Test
    void aReleaseIsUnpackedOnlyIfItHasThePinnedChecksum() throws IOException {
        Path into = Files.createDirectory(home.resolve("bin"));
        try (FileServer server = new FileServer()) {
            String url = server.serve("/envtest.tar.gz", RELEASE);

            assertThatThrownBy(() -> new EnvtestRelease(url, "0".repeat(128)).unpack(home, into, Map.of()))
                    .hasMessageContaining("checksum mismatch");
            assertThat(into).isEmptyDirectory();

            new EnvtestRelease(url, ByteString.of(RELEASE).sha512().hex()).unpack(home, into, Map.of());
        }
        assertThat(into.toFile().list()).containsExactlyInAnyOrder("etcd", "kube-apiserver");
        assertThat(into.resolve("etcd")).isExecutable().hasContent("e");
    }

    private Binaries find(Map<String, String> environment) throws IOException {
        return Binaries.find(environment, progress::add);
    }

    private Path programs(String name) throws IOException {
        Path folder = Files.createDirectories(home.resolve(name));
        for (String program : List.of("etcd", "kube-apiserver")) {
            Files.createFile(
                    folder.resolve(program),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        return folder;
    }
}
