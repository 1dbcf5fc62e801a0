package dev.settle.cluster.yaml;

import java.util.BitSet;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * SnakeYAML's reader, over a text that is all in memory. The original copies its window for each kilobyte that it
 * looks ahead, which takes minutes for one very long line. This one also shows the scanner a tab after a
 * line's indentation as a space: YAML and kubectl allow it between tokens, and SnakeYAML does not.
 */
final class TextCursor extends StreamReader {
    private static final int[] NO_SNIPPET = {};
    private static final String LINE_BREAKS = "\n\u0085\u2028\u2029";

    private final String text;
    private final BitSet innerTabs = new BitSet();
    private int position;
    private int row;
    private int offset;

    TextCursor(String text) {
        super("");
        this.text = text;
        boolean indenting = true;
        for (int i = text.indexOf('\t') < 0 ? text.length() : 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character == '\t') {
                innerTabs.set(i, !indenting && text.charAt(i - 1) != '\\');
            } else if (character != ' ') {
                indenting = character == '\n' || character == '\r';
            }
        }
    }

    @Override
    public int peek() {
        return peek(0);
    }

    @Override
    public int peek(int ahead) {
        int at = position + ahead;
        char character = at < text.length() ? text.charAt(at) : '\0';
        return character == '\t' && innerTabs.get(at) ? ' ' : character;
    }

    @Override
    public String prefix(int length) {
        return text.substring(position, Math.min(position + length, text.length()));
    }

    @Override
    public String prefixForward(int length) {
        String prefix = prefix(length);
        position += prefix.length();
        offset += prefix.length();
        return prefix;
    }

    @Override
    public void forward(int length) {
        for (int i = 0; i < length && position < text.length(); i++) {
            char passed = text.charAt(position++);
            if (LINE_BREAKS.indexOf(passed) >= 0 || (passed == '\r' && peek() != '\n')) {
                row++;
                offset = 0;
            } else {
                offset++;
            }
        }
    }

    @Override
    public Mark getMark() {
        return new Mark("", position, row, offset, NO_SNIPPET, 0);
    }

    @Override
    public int getIndex() {
        return position;
    }

    @Override
    public int getLine() {
        return row;
    }

    @Override
    public int getColumn() {
        return offset;
    }
}
