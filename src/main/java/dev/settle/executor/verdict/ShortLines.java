package dev.settle.executor.verdict;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/** Drops the rest of each line that is too long, because a test decides how long its lines are, and memory is shared. */
public final class ShortLines extends Reader {
    /** A line that was cut has one character more. */
    public static final int LIMIT = 4 << 20;

    private final Reader log;
    private int column;

    private ShortLines(Reader log) {
        this.log = log;
    }

    public static BufferedReader of(Reader log) {
        return new BufferedReader(new ShortLines(log));
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int end = offset;
        while (end == offset && length > 0) {
            int count = log.read(buffer, offset, length);
            if (count < 0) {
                return -1;
            }
            for (int i = offset; i < offset + count; i++) {
                if (buffer[i] == '\n' || buffer[i] == '\r') {
                    column = 0;
                    buffer[end++] = buffer[i];
                } else if (column <= LIMIT) {
                    column++;
                    buffer[end++] = buffer[i];
                }
            }
        }
        return end - offset;
    }

    @Override
    public void close() throws IOException {
        log.close();
    }
}
