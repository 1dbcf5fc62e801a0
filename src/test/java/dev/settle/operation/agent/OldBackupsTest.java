package dev.settle.operation.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.host.Host;
import dev.settle.operation.model.Lineage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OldBackupsTest {
    @TempDir
    Path folder;

    private ScriptedNode node;

    @BeforeEach
    void setUp() throws IOException {
        node = new ScriptedNode(folder);
        node.program = argv -> {
            node.write(argv.get(2), "saved");
            return new Host.Output(0, "");
        };
    }

    private Path earlier(String operation, int daysAgo, String... files) throws IOException {
        for (String file : files) {
            node.write(Lineage.BACKUPS + "/" + operation + "/01/" + file, "saved");
        }
        Path backups = node.path(Lineage.BACKUPS + "/" + operation);
        FileTime then = FileTime.from(Instant.now().minus(Duration.ofDays(daysAgo)));
        try (Stream<Path> tree = Files.walk(backups)) {
            for (Path entry : tree.toList()) {
                Files.getFileAttributeView(entry, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                        .setTimes(then, null, null);
            }
        }
        return backups;
    }

    private List<String> leftAfterABackup() throws IOException {
        node.send("{backup: {}}");
        try (Stream<Path> left = Files.list(node.path(Lineage.BACKUPS))) {
            return left.map(path -> path.getFileName().toString()).sorted().toList();
        }
    }

    @Test
    void theNewestThreeStayHoweverOldTheyAre() throws IOException {
        for (int year = 1; year <= 4; year++) {
            earlier("year-" + year, 365 * year, Backup.ARCHIVE);
        }
        assertThat(leftAfterABackup()).containsExactly("op", "year-1", "year-2");
    }

    @ParameterizedTest
    @CsvSource({
        "91, kubernetes.tar.gz, false",
        "91, kubernetes.tar.gz.partial, false",
        "89, kubernetes.tar.gz, true",
        "91, kubelet, true",
        "91, etcd.db, true",
        "91, notes.txt, true"
    })
    void aFolderGoesOnlyWhenItIsOldAndAllItsFilesAreSuperseded(int days, String file, boolean stays)
            throws IOException {
        earlier("old", days, Backup.ARCHIVE, file);
        for (int day = 1; day <= 3; day++) {
            earlier("renewal-" + day, day, Backup.ARCHIVE, "notes.txt");
        }
        assertThat(leftAfterABackup().contains("old")).isEqualTo(stays);
    }

    @Test
    void aBackupThatWasCutOffSupersedesNothing() throws IOException {
        earlier("old", 200, Backup.SNAPSHOT);
        for (int day = 1; day <= 3; day++) {
            earlier("failed-" + day, day, Backup.PARTIAL, Backup.SNAPSHOT);
        }
        assertThat(leftAfterABackup()).contains("old");
    }

    @Test
    void anEmptyFileOrALinkKeepsItsFolder() throws IOException {
        Files.createFile(earlier("marked", 200, Backup.ARCHIVE).resolve("keep"));
        Files.createSymbolicLink(earlier("linked", 200, Backup.ARCHIVE).resolve("kubelet"), folder.resolve("usr/bin"));
        for (String name : List.of("marked", "linked", "plain")) {
            earlier(name, 200, Backup.ARCHIVE);
        }
        earlier("a", 1, Backup.ARCHIVE);
        earlier("b", 1, Backup.ARCHIVE);
        assertThat(leftAfterABackup()).containsExactly("a", "b", "linked", "marked", "op");
    }

    @Test
    void aBackupThatFailsRemovesNothing() throws IOException {
        for (int year = 1; year <= 4; year++) {
            earlier("year-" + year, 365 * year, Backup.ARCHIVE);
        }
        node.program = argv -> new Host.Output(2, "no space left");
        assertThatThrownBy(this::leftAfterABackup).hasMessageContaining("no space left");
        assertThat(node.path(Lineage.BACKUPS + "/year-4")).exists();
    }
}
