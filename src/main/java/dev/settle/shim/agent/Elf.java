package dev.settle.shim.agent;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Tells a binary for another processor, which containerd would accept and then fail to start for every pod. */
final class Elf {
    private static final int MAGIC = 0x464c457f;
    private static final int MACHINE_OFFSET = 18;
    private static final Map<Integer, String> MACHINES = Map.of(0x3e, "amd64", 0xb7, "aarch64", 0x28, "arm");

    private Elf() {}

    /** @param architecture as Java's {@code os.arch} names it; scripts and unknown processors pass */
    static void requireFor(String architecture, Path binary) throws IOException {
        try (InputStream in = Files.newInputStream(binary)) {
            ByteBuffer header =
                    ByteBuffer.wrap(in.readNBytes(MACHINE_OFFSET + 2)).order(ByteOrder.LITTLE_ENDIAN);
            if (header.limit() < MACHINE_OFFSET + 2 || header.getInt(0) != MAGIC) {
                return;
            }
            String built = MACHINES.getOrDefault((int) header.getShort(MACHINE_OFFSET), architecture);
            if (MACHINES.containsValue(architecture) && !built.equals(architecture)) {
                throw new IOException("the binary is built for " + built + ", but this node is " + architecture
                        + "; give each architecture its archive in spec.fetchStrategy.platforms");
            }
        }
    }
}
