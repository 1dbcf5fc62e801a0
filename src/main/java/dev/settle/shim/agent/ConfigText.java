package dev.settle.shim.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.tomlj.Toml;

/**
 * Adds and cuts whole tables as text, so that every other byte stays; it works on templates too. It reads lines, not
 * TOML, so {@link ConfigEdit} parses each result before it is used.
 *
 * <p>A block is a newline, a marker comment and the tables, at the end of the file. runtime-class-manager writes the
 * same shape, but ends a block that has options without a newline.
 */
final class ConfigText {
    private static final String MARKER = "# (?:settle|RCM|KWASM) runtime config for [^\\n]*\\n";
    private static final Pattern STARTS_WITH_MARKER = Pattern.compile(MARKER);
    private static final Pattern ENDS_WITH_MARKER = Pattern.compile("(?:\\r?\\n|\\A)" + MARKER + "\\z");
    private static final Pattern LINE = Pattern.compile("[^\\n]*\\n|[^\\n]+");
    private static final Pattern HEADER = Pattern.compile("\\[\\[?([^\\[\\]]+)]]?\\s*(#.*)?");

    private ConfigText() {}

    /** From a table's header to its last key. Comments after that belong to what follows. */
    private record Section(List<String> key, int start, int end) {}

    static String block(String label, String plugin, String name, String type, Map<String, String> options) {
        String table = "[plugins." + Toml.joinKeyPath(List.of(plugin, "containerd", "runtimes", name));
        StringBuilder block = new StringBuilder("\n# settle runtime config for " + label + "\n");
        block.append(table)
                .append("]\nruntime_type = \"")
                .append(Toml.tomlEscape(type))
                .append("\"\n");
        if (!options.isEmpty()) {
            block.append(table).append(".options]\n");
            new TreeMap<>(options).forEach((key, value) -> block.append(key + " = " + value + "\n"));
        }
        return block.toString();
    }

    /** The runtimes' tables and nothing else. Of a template, that is the part which is plain TOML. */
    static List<String> runtimeTables(String text) {
        Map<String, String> byRuntime = new TreeMap<>();
        for (Section section : runtimeSections(text)) {
            String tables = text.substring(section.start(), section.end()) + "\n";
            byRuntime.merge(section.key().subList(0, 5).toString(), tables, String::concat);
        }
        return List.copyOf(byRuntime.values());
    }

    static String without(String text, RuntimeTable runtime) {
        List<Section> sections = runtimeSections(text);
        String result = text;
        // Backwards, so that the positions still hold.
        for (int i = sections.size() - 1; i >= 0; i--) {
            Section section = sections.get(i);
            if (runtime.covers(section.key())) {
                result = join(result.substring(0, section.start()), result.substring(section.end()));
            }
        }
        return result;
    }

    /** Closes the gap that a table left, and takes its marker along. */
    private static String join(String before, String after) {
        Matcher marker = ENDS_WITH_MARKER.matcher(before);
        if (!marker.find()) {
            // A block that follows at once took its opening newline from the table that is gone.
            return before + (STARTS_WITH_MARKER.matcher(after).lookingAt() ? "\n" : "") + after;
        }
        String kept = before.substring(0, marker.start());
        boolean endsLine = kept.isEmpty() || kept.endsWith("\n") || after.isEmpty() || after.startsWith("\n");
        return kept + (endsLine && !STARTS_WITH_MARKER.matcher(after).lookingAt() ? "" : "\n") + after;
    }

    private static List<Section> runtimeSections(String text) {
        List<Section> sections = new ArrayList<>();
        boolean inside = false;
        for (Matcher line = LINE.matcher(text); line.find(); ) {
            String content = line.group().strip();
            Matcher header = HEADER.matcher(content);
            if (header.matches()) {
                List<String> key = header.group(1).contains("runtimes") ? keyOf(header.group(1)) : List.of();
                inside = key.size() >= 5 && key.get(3).equals("runtimes");
                if (inside) {
                    sections.add(new Section(key, line.start(), line.end()));
                }
            } else if (content.startsWith("{{")) {
                inside = false;
            } else if (inside && !content.isEmpty() && !content.startsWith("#")) {
                Section open = sections.remove(sections.size() - 1);
                sections.add(new Section(open.key(), open.start(), line.end()));
            }
        }
        return sections;
    }

    private static List<String> keyOf(String header) {
        try {
            return Toml.parseDottedKey(header.strip());
        } catch (IllegalArgumentException e) {
            // A template computes this name, so the table is not one of ours.
            return List.of();
        }
    }
}
