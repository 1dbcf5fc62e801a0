package dev.settle.queue.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path folder;

    @Override
    String url() {
        return folder.resolve("new folder/what? 100%#.db").toString();
    }

    @Test
    void readingCreatesNothingAndWritingCreatesJustThatFile() throws IOException {
        assertThat(jobs()).isEmpty();
        assertThat(folder).isEmptyDirectory();

        open().prepare();
        assertThat(Path.of(url())).isRegularFile();
    }

    @Test
    void anotherKindOfFileIsReportedAndLeftAlone() throws IOException {
        Files.createDirectories(Path.of(url()).getParent());
        Path file = Files.writeString(Path.of(url()), "apiVersion: v1\n".repeat(100));

        assertThatThrownBy(() -> open().prepare()).hasMessageContaining(url()).hasMessageContaining("not a database");
        assertThat(file).hasContent("apiVersion: v1\n".repeat(100));
    }

    @Test
    void theStandardStoreIsUnderTheDataHome() {
        assertThat(StoreAddress.standard(Map.of("XDG_DATA_HOME", "/data", "HOME", "/home/me")))
                .hasToString("/data/settle/queue.db");
        assertThat(StoreAddress.standard(Map.of("XDG_DATA_HOME", "", "HOME", "/home/me")))
                .hasToString("/home/me/.local/share/settle/queue.db");
    }

    @Test
    void onlyAPersistentVolumeOutlivesAPod() {
        Mounts mounts = new Mounts(List.of(
                "1 0 0:9 / / ro - overlay overlay rw",
                "2 1 8:1 /var/lib/kubelet/pods/x/volumes/kubernetes.io~empty-dir/scratch /scratch rw - ext4 /dev/sda1 rw",
                "3 1 0:7 / /memory rw - tmpfs tmpfs rw",
                "4 1 8:16 / /data rw - ext4 /dev/sdb rw"));

        assertThat(List.of("/q.db", "/scratch/q.db", "/memory/q.db", "/database/q.db", "/data/q.db"))
                .filteredOn(file -> !mounts.endsWithPod(Path.of(file)))
                .containsExactly("/data/q.db");
    }
}
