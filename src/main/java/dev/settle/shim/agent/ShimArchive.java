package dev.settle.shim.agent;

import dev.settle.host.Causes;
import dev.settle.text.Prose;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Takes the one binary out of a gzip tar. A member's name is only compared; it never becomes a path. */
final class ShimArchive {
    static final String PREFIX = "containerd-shim-";
    static final long DOWNLOAD_LIMIT = 512L << 20;
    static final long UNPACKED_LIMIT = 2L << 30;
    static final int MEMBER_LIMIT = 10_000;
    static final int HEADER_LIMIT = 256 << 10;
    private static final int NAMES_SHOWN = 5;
    private static final int NAME_CHARACTERS = 200;

    private ShimArchive() {}

    /** Bounds what no member's size accounts for: long names and other headers, which are held in memory, and padding. */
    private static final class Metered extends ProxyInputStream {
        private static final long TOTAL_LIMIT = UNPACKED_LIMIT + (64 << 20);

        private long position;
        private long headerEnd = Long.MAX_VALUE;

        Metered(InputStream unzipped) {
            super(unzipped);
        }

        @Nullable
        TarArchiveEntry next(TarArchiveInputStream tar) throws IOException {
            if (tar.getCurrentEntry() != null) {
                tar.transferTo(OutputStream.nullOutputStream());
            }
            headerEnd = position + HEADER_LIMIT;
            TarArchiveEntry entry = tar.getNextEntry();
            headerEnd = Long.MAX_VALUE;
            return entry;
        }

        @Override
        protected void afterRead(int count) throws IOException {
            position += Math.max(0, count);
            if (position > headerEnd) {
                throw new IOException("a member's header exceeds the limit of 256 KiB");
            } else if (position > TOTAL_LIMIT) {
                throw new IOException("it exceeds the limit of 2 GiB unpacked");
            }
        }
    }

    /** Extracts the member named after the shim, or else after the handler, or else the only shim that there is. */
    static void extract(Path archive, String shim, String handler, Path target) throws IOException {
        List<String> found;
        try (InputStream file = Files.newInputStream(archive)) {
            found = extractBest(new GZIPInputStream(file, 64 * 1024), List.of(PREFIX + shim, PREFIX + handler), target);
        } catch (IOException e) {
            throw new IOException("cannot unpack the download as a gzip tar archive: " + Causes.of(e), e);
        }
        if (found.isEmpty()) {
            throw new IOException("the archive holds no regular file named " + PREFIX + "*");
        }
        if (found.size() > 1) {
            String names = String.join(", ", found.subList(0, Math.min(found.size(), NAMES_SHOWN)));
            throw new IOException("the archive holds " + found.size() + " shims (" + names + "), and " + PREFIX + shim
                    + " does not name one alone; name the Shim or its handler after the one to install");
        }
        if (Files.size(target) == 0) {
            throw new IOException(found.get(0) + " in the archive is empty");
        }
    }

    /** Returns the names of all the members that fit best; the first of them is in the target. */
    private static List<String> extractBest(InputStream unzipped, List<String> preferred, Path target)
            throws IOException {
        List<String> best = new ArrayList<>();
        int bestRank = Integer.MAX_VALUE;
        long size = 0;
        int members = 0;
        Metered metered = new Metered(unzipped);
        try (TarArchiveInputStream tar = new TarArchiveInputStream(metered)) {
            for (TarArchiveEntry entry = metered.next(tar); entry != null; entry = metered.next(tar)) {
                if (++members > MEMBER_LIMIT || entry.getRealSize() > UNPACKED_LIMIT - size) {
                    throw new IOException("it exceeds the limit of " + MEMBER_LIMIT + " members or 2 GiB unpacked");
                }
                size += entry.getRealSize();
                String name = entry.getName().substring(entry.getName().lastIndexOf('/') + 1);
                int rank = preferred.contains(name) ? preferred.indexOf(name) : preferred.size();
                if (!name.startsWith(PREFIX) || !isRegular(entry) || rank > bestRank) {
                    continue;
                }
                if (rank < bestRank) {
                    bestRank = rank;
                    best.clear();
                    Files.copy(tar, target, StandardCopyOption.REPLACE_EXISTING);
                }
                best.add(Prose.head(entry.getName(), NAME_CHARACTERS));
            }
            // gzip's own checksum is at the very end, after the tar's padding.
            metered.transferTo(OutputStream.nullOutputStream());
        }
        return best;
    }

    private static boolean isRegular(TarArchiveEntry entry) {
        return entry.isFile()
                && !(entry.isSymbolicLink() || entry.isLink() || entry.isFIFO())
                && !(entry.isCharacterDevice() || entry.isBlockDevice());
    }
}
