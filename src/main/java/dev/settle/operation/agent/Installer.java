package dev.settle.operation.agent;

import dev.settle.host.AtomicFiles;
import dev.settle.host.Downloads;
import dev.settle.host.Host;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.PackageManager;
import dev.settle.operation.model.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the programs of a release on a node: downloaded, from packages, or by finding them in place. */
record Installer(Host host, Request request, Action.Release release) {
    private static final long SIZE_LIMIT = 512L * 1024 * 1024;
    private static final Pattern CHECKSUM = Pattern.compile("[0-9a-fA-F]{64}(?=\\s|$)");

    private Probe probe() {
        return new Probe(host);
    }

    /** A rehearsal must work offline, so the sandbox downloads only from a mirror that was named. */
    private boolean downloads() {
        return release.packageManager() == null && (!host.simulated() || release.releaseURL() != null);
    }

    /** Fails unless the programs could be installed. The first is required; kubectl need not be on the node. */
    void check(List<String> programs) throws IOException {
        String main = programs.get(0);
        Optional<Version> installed = probe().version(main);
        Optional<Version> wanted = release.version();
        PackageManager packages = release.packageManager();
        if (wanted.isEmpty()) {
            return;
        } else if (release.local()) {
            probe().requireVersion(main, probe().require(main), wanted.get());
        } else if (main.equals("kubelet")
                && installed.filter(wanted.get()::isBefore).isPresent()) {
            throw new IOException(wanted.get() + " would be a downgrade: the kubelet is " + installed.get());
        } else if (packages != null) {
            for (List<String> argv : packages.lookUp(wanted.get(), present(programs))) {
                probe().ask(argv);
            }
        } else if (downloads()) {
            for (String program : present(programs)) {
                checksum(url(wanted.get(), program));
            }
        }
    }

    void install(List<String> programs, Journal journal) throws IOException {
        Optional<Version> wanted = release.toInstall();
        PackageManager packages = release.packageManager();
        if (wanted.isEmpty()) {
            return;
        } else if (packages != null) {
            journal.runAll("install", packages.install(wanted.get(), present(programs)));
            probe().requireVersion(programs.get(0), probe().require(programs.get(0)), wanted.get());
        } else if (downloads()) {
            journal.remember("installed", () -> replace(present(programs), wanted.get()));
        }
    }

    /** None is replaced until all are verified and have been seen to run. */
    private String replace(List<String> programs, Version version) throws IOException {
        Map<String, String> places = new LinkedHashMap<>();
        try {
            for (String program : programs) {
                String place = host.nameOf(host.path(probe().require(program)));
                places.put(program, place);
                fetch(program, version, staged(place));
            }
            for (Map.Entry<String, String> program : places.entrySet()) {
                Path target = host.path(program.getValue());
                if (Files.exists(target) && !Files.exists(kept(program.getKey()))) {
                    AtomicFiles.privateFolder(host.path(request.backups()));
                    AtomicFiles.copy(target, kept(program.getKey()));
                }
                AtomicFiles.move(host.path(staged(program.getValue())), target);
            }
            return version.toString();
        } finally {
            for (String place : places.values()) {
                AtomicFiles.delete(host.path(staged(place)));
            }
        }
    }

    /** Downloads a program to a path of the host. False in a sandbox that does not download. */
    boolean fetch(String program, Version version, String path) throws IOException {
        if (!downloads()) {
            return false;
        }
        String url = url(version, program);
        host.log("downloading " + url);
        Downloads.fetch(host, url, checksum(url), SIZE_LIMIT, host.path(path));
        Files.setPosixFilePermissions(host.path(path), PosixFilePermissions.fromString(AtomicFiles.EXECUTABLE));
        probe().requireVersion(program, path, version);
        return true;
    }

    /** Puts back the file that a download replaced. False if there is none. */
    boolean restore(String program) throws IOException {
        if (!Files.exists(kept(program))) {
            return false;
        }
        AtomicFiles.copy(kept(program), host.path(probe().require(program)));
        return true;
    }

    private Path kept(String program) throws IOException {
        return host.path(request.backups() + "/" + program);
    }

    /** Beside its place, since a rename stays on one file system and /var may forbid running programs. */
    private static String staged(String place) {
        return place + ".settle-staged";
    }

    private List<String> present(List<String> programs) throws IOException {
        List<String> found = new ArrayList<>();
        for (String program : programs) {
            Optional<String> place = probe().find(program);
            // A link to a program of another name, as snap makes, must not be written through.
            boolean foreign = place.isPresent()
                    && release.packageManager() == null
                    && !String.valueOf(host.path(place.get()).getFileName()).startsWith(program);
            if (foreign && program.equals(programs.get(0))) {
                throw new IOException(place.get() + " is a link to another program, and cannot be replaced");
            } else if (foreign) {
                host.log(place.get() + " is a link to another program, and is left as it is");
            } else if (place.isPresent()) {
                found.add(program);
            }
        }
        return found;
    }

    private String url(Version version, String program) {
        return release.url(version, request.architecture(), program);
    }

    private String checksum(String url) throws IOException {
        Matcher digest = CHECKSUM.matcher(Downloads.text(host, url + ".sha256").strip());
        if (!digest.lookingAt()) {
            throw new IOException(url + ".sha256 does not hold a SHA-256 checksum");
        }
        return digest.group();
    }
}
