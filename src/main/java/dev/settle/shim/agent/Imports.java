package dev.settle.shim.agent;

import dev.settle.host.Host;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/** containerd's {@code imports}: paths and patterns, relative to the file that names them. */
final class Imports {
    private static final int FILE_LIMIT = 200;
    private static final String EVERY_TOML = "/*.toml";

    private Imports() {}

    /** The root file and everything that it imports, in the order in which containerd merges them. */
    static List<ConfigFile> load(Host host, ConfigFile root, boolean globsBesideTheFile) throws IOException {
        List<ConfigFile> files = new ArrayList<>(List.of(root));
        for (int i = 0; i < files.size(); i++) {
            for (String path : importedBy(files.get(i), host, globsBesideTheFile)) {
                if (files.stream().noneMatch(known -> known.path().equals(path))) {
                    files.add(ConfigFile.read(host, path));
                }
                if (files.size() > FILE_LIMIT) {
                    throw new IOException(root.path() + " imports more than " + FILE_LIMIT + " files");
                }
            }
        }
        return files;
    }

    private static List<String> importedBy(ConfigFile file, Host host, boolean globsBesideTheFile) throws IOException {
        try {
            List<String> paths = new ArrayList<>();
            for (String pattern : patterns(file, globsBesideTheFile)) {
                paths.addAll(pattern.contains("*") ? matching(host, pattern) : List.of(pattern));
            }
            return paths;
        } catch (InvalidPathException | PatternSyntaxException e) {
            throw new IOException(file.path() + " imports something that is neither a path nor a pattern", e);
        }
    }

    /** A folder whose every {@code .toml} file the root imports. */
    static Optional<String> dropInFolder(ConfigFile root) {
        return patterns(root, true).stream()
                .filter(pattern -> pattern.endsWith(EVERY_TOML))
                .map(pattern -> pattern.substring(0, pattern.length() - EVERY_TOML.length()))
                .filter(folder -> !folder.matches(".*[*?\\[].*"))
                .findFirst();
    }

    static List<String> matching(Host host, String pattern) throws IOException {
        List<String> paths = List.of("");
        for (Path name : Path.of(pattern)) {
            List<String> deeper = new ArrayList<>();
            for (String folder : paths) {
                if (Files.isDirectory(host.path(folder + "/"))) {
                    try (DirectoryStream<Path> entries =
                            Files.newDirectoryStream(host.path(folder + "/"), name.toString())) {
                        entries.forEach(entry -> deeper.add(folder + "/" + entry.getFileName()));
                    }
                }
            }
            paths = deeper;
        }
        return paths.stream().sorted().toList();
    }

    private static List<String> patterns(ConfigFile file, boolean globsBesideTheFile) {
        return file.document().imports().stream()
                .map(name -> globsBesideTheFile || !name.contains("*")
                        ? Path.of(file.path()).resolveSibling(name)
                        : Path.of("/").resolve(name))
                .map(path -> path.normalize().toString())
                .toList();
    }
}
