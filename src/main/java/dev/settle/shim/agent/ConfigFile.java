package dev.settle.shim.agent;

import dev.settle.host.Host;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file of containerd's config.
 *
 * @param template whether the text is a Go template; the document is then what it was last rendered to
 * @param documentText the text that the document was parsed from
 */
record ConfigFile(String path, String text, boolean template, String documentText, ConfigDocument document) {
    private static final long SIZE_LIMIT = 1 << 20;

    static ConfigFile read(Host host, String path) throws IOException {
        return of(path, readText(host, path));
    }

    static ConfigFile of(String path, String text) throws IOException {
        return new ConfigFile(path, text, false, text, ConfigDocument.parse(path, text));
    }

    /** A template that this file is rendered from. */
    ConfigFile renderedFrom(String templatePath, String templateText) {
        return new ConfigFile(templatePath, templateText, true, text, document);
    }

    static String readText(Host host, String path) throws IOException {
        Path file = host.path(path);
        if (Files.size(file) > SIZE_LIMIT) {
            throw new IOException(path + " is larger than the limit of 1 MiB");
        }
        try {
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new IOException(path + " is not UTF-8, as TOML must be", e);
        }
    }

    /** The runtimes that are written in this very file. */
    List<RuntimeTable> runtimes() {
        if (!template) {
            return document.runtimes();
        }
        List<RuntimeTable> found = new ArrayList<>();
        ConfigText.runtimeTables(text).forEach(tables -> found.addAll(literal(tables)));
        return found;
    }

    private List<RuntimeTable> literal(String tables) {
        try {
            return ConfigDocument.parse(path, tables).runtimes();
        } catch (IOException e) {
            // The template computes a value of this runtime, so it is not one of ours.
            return List.of();
        }
    }
}
