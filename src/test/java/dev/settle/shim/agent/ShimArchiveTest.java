package dev.settle.shim.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.testing.Archives;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShimArchiveTest {
    @TempDir
    Path folder;

    private String extract(byte[] archive) throws IOException {
        ShimArchive.extract(
                Files.write(folder.resolve("archive"), archive), "name", "handler", folder.resolve("binary"));
        return Files.readString(folder.resolve("binary"));
    }

    @Test
    void theShimsNameWinsThenTheHandlersThenTheOnlyOne() throws IOException {
        String prefix = ShimArchive.PREFIX;
        assertThat(extract(Archives.of(prefix + "x", "x", "./" + prefix + "name", "n", prefix + "handler", "h")))
                .isEqualTo("n");
        assertThat(extract(Archives.of(prefix + "x", "x", prefix + "y", "y", "bin/" + prefix + "handler", "h")))
                .isEqualTo("h");
        assertThat(extract(Archives.of("README", "r", "._" + prefix + "x", "mac", prefix + "x", "x")))
                .isEqualTo("x");
    }

    @Test
    void aMembersNameNeverBecomesAPath() throws IOException {
        assertThat(extract(Archives.of("../containerd-shim-name", "n", "stray", "s")))
                .isEqualTo("n");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("archive", "binary");
        assertThat(folder.resolveSibling("containerd-shim-name")).doesNotExist();
    }

    @Test
    void anArchiveWithoutOneClearShimIsRefused() {
        byte[] link = Archives.written(tar -> {
            TarArchiveEntry entry = new TarArchiveEntry("containerd-shim-name", TarConstants.LF_SYMLINK);
            entry.setLinkName("elsewhere");
            tar.putArchiveEntry(entry);
            tar.closeArchiveEntry();
        });
        assertThatThrownBy(() -> extract(link)).hasMessageContaining("no regular file");
        assertThatThrownBy(() -> extract(Archives.of("containerd-shim-name", "")))
                .hasMessageContaining("is empty");
        assertThatThrownBy(() -> extract(Archives.of("containerd-shim-a", "a", "containerd-shim-b", "b")))
                .hasMessageContaining("containerd-shim-a, containerd-shim-b");
    }

    @Test
    void aPageOrACutOffArchiveIsRefused() {
        byte[] whole = Archives.of("containerd-shim-name", "n");
        assertThatThrownBy(() -> extract("<html>".getBytes(StandardCharsets.UTF_8)))
                .hasMessageContaining("gzip tar");
        assertThatThrownBy(() -> extract(Arrays.copyOf(whole, whole.length - 4)))
                .hasMessageContaining("gzip tar");
    }

    @Test
    void anArchivePastTheLimitsIsRefused() throws IOException {
        TarArchiveEntry huge = new TarArchiveEntry("containerd-shim-name");
        huge.setSize(ShimArchive.UNPACKED_LIMIT + 1);
        byte[] header = new byte[512];
        huge.writeEntryHeader(header);
        ByteArrayOutputStream announced = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(announced)) {
            gzip.write(header);
        }
        String[] many = new String[2 * (ShimArchive.MEMBER_LIMIT + 1)];
        Arrays.fill(many, "x");

        assertThatThrownBy(() -> extract(announced.toByteArray())).hasMessageContaining("exceeds the limit");
        assertThatThrownBy(() -> extract(Archives.of(many))).hasMessageContaining("exceeds the limit");
    }

    @ParameterizedTest
    @ValueSource(bytes = {TarConstants.LF_GNUTYPE_LONGNAME, TarConstants.LF_PAX_EXTENDED_HEADER_LC})
    void aHugeHeaderIsRefusedAndAHugeMemberIsPassedOver(byte type) throws IOException {
        String huge = "500000 path=" + "x".repeat(500_000);
        byte[] longName = Archives.written(tar -> {
            TarArchiveEntry header = new TarArchiveEntry("header", type);
            header.setSize(huge.length());
            tar.putArchiveEntry(header);
            tar.write(huge.getBytes(StandardCharsets.UTF_8));
            tar.closeArchiveEntry();
        });

        assertThatThrownBy(() -> extract(longName)).hasMessageContaining("header exceeds the limit");
        assertThat(extract(Archives.of("README", huge, "containerd-shim-name", "n")))
                .isEqualTo("n");
    }

    @Test
    void onlyTheStartOfALongNameIsKept() {
        String name = "d".repeat(100_000) + "/containerd-shim-";
        byte[] archive = Archives.written(tar -> {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
            for (String shim : List.of("a", "b")) {
                tar.putArchiveEntry(new TarArchiveEntry(name + shim));
                tar.closeArchiveEntry();
            }
        });
        assertThatThrownBy(() -> extract(archive))
                .message()
                .contains("holds 2 shims")
                .hasSizeLessThan(1000);
    }

    @Test
    void aBinaryForAnotherProcessorIsRefused() throws IOException {
        Path arm = Files.write(folder.resolve("arm"), HexFormat.of().parseHex("7f454c46" + "00".repeat(14) + "b700"));

        Elf.requireFor("aarch64", arm);
        assertThatThrownBy(() -> Elf.requireFor("amd64", arm)).hasMessageContaining("built for aarch64");
    }
}
