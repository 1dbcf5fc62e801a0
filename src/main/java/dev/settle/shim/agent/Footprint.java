package dev.settle.shim.agent;

import dev.settle.host.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What belongs to one Shim on a node, whether settle or runtime-class-manager put it there. A runtime is known by the
 * binary that it names, since tools that rewrite containerd's config drop its comments.
 */
final class Footprint {
    private static final Pattern INSTALLED = Pattern.compile("(/.+)/bin/" + ShimArchive.PREFIX + "([^/]+)");

    private final ShimRequest request;
    private final List<StateFile> states;
    private final List<Slot> slots;

    /** A place for a binary: a name in an install folder. */
    record Slot(StateFile state, String key) {
        String binary() {
            return state.binary(key);
        }

        Optional<StateFile.Entry> entry() {
            return Optional.ofNullable(state.shims().get(key));
        }

        /** The Shim that settle installed here. */
        Optional<String> owner() {
            return entry().map(StateFile.Entry::shim);
        }
    }

    private Footprint(ShimRequest request, List<StateFile> states, List<Slot> slots) {
        this.request = request;
        this.states = states;
        this.slots = slots;
    }

    static Footprint find(Host host, ShimRequest request, List<RuntimeTable> runtimes) throws IOException {
        String home = request.installDir().replaceFirst("/$", "");
        Set<String> usual = new LinkedHashSet<>(List.of(home, StateFile.RCM_FOLDER, StateFile.KWASM_FOLDER));
        Set<String> folders = new LinkedHashSet<>(usual);
        // After installDir has changed, only the config still leads to the old folder.
        runtimes.stream()
                .map(runtime -> INSTALLED.matcher(runtime.type()))
                .filter(Matcher::matches)
                .forEach(path -> folders.add(path.group(1)));
        List<StateFile> states = new ArrayList<>();
        List<Slot> named = new ArrayList<>();
        List<Slot> byHandler = new ArrayList<>();
        for (String folder : folders) {
            StateFile state = StateFile.read(host, folder);
            states.add(state);
            state.shims().keySet().stream()
                    .map(key -> new Slot(state, key))
                    .filter(slot -> slot.owner().equals(Optional.of(request.shim())))
                    .forEach(named::add);
            if (usual.contains(folder)) {
                unclaimed(new Slot(state, request.shim()), runtimes).ifPresent(named::add);
                unclaimed(new Slot(state, request.handler()), runtimes).ifPresent(byHandler::add);
            }
        }
        // Its first releases named a runtime after the archive's member, which then had to equal the handler.
        return new Footprint(request, states, named.isEmpty() ? byHandler : named);
    }

    /** The slot, if runtime-class-manager has filled it. */
    private static Optional<Slot> unclaimed(Slot slot, List<RuntimeTable> runtimes) {
        boolean configured = slot.state().isInUsualFolder()
                && runtimes.stream().anyMatch(runtime -> runtime.type().equals(slot.binary()));
        return Optional.of(slot)
                .filter(found -> slot.owner().isEmpty() && (slot.entry().isPresent() || configured));
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    /** Another handler that someone has pointed at the same binary is theirs. */
    boolean owns(String name, String type) {
        return slots.stream()
                .anyMatch(slot -> slot.binary().equals(type)
                        && (name.equals(request.handler())
                                || name.equals(slot.entry()
                                        .map(StateFile.Entry::handler)
                                        .orElse(slot.key()))));
    }

    boolean owns(RuntimeTable runtime) {
        return owns(runtime.name(), runtime.type());
    }

    /** Where the binary goes: where it is, if that is in the install folder. */
    Slot destination(Host host) throws IOException {
        StateFile home = states.get(0);
        Optional<Slot> current =
                slots.stream().filter(slot -> slot.state().equals(home)).findFirst();
        if (current.isPresent()) {
            return current.get();
        }
        Slot fresh = new Slot(home, request.shim());
        if (fresh.owner().isPresent()) {
            throw new IOException(
                    fresh.binary() + " belongs to shim/" + fresh.owner().get());
        }
        if (!home.isInUsualFolder() && host.has(fresh.binary())) {
            throw new IOException(fresh.binary() + " exists, and settle did not install it; choose another installDir");
        }
        return fresh;
    }

    /** Removes every binary and entry of the Shim. */
    List<FileChange> removal(Host host) throws IOException {
        return replacement(host, null, null);
    }

    /** Puts the entry in its slot, and removes the Shim's other binaries and entries. */
    List<FileChange> replacement(Host host, @Nullable Slot kept, StateFile.@Nullable Entry entry) throws IOException {
        List<FileChange> changes = new ArrayList<>();
        for (StateFile state : states) {
            Map<String, StateFile.Entry> shims = new TreeMap<>(state.shims());
            for (Slot slot : slots) {
                if (slot.state().equals(state)) {
                    requireNoLink(host, slot);
                    shims.remove(slot.key());
                    if (!slot.equals(kept)) {
                        changes.add(new FileChange.Deletion(slot.binary()));
                    }
                }
            }
            if (kept != null && entry != null && kept.state().equals(state)) {
                requireNoLink(host, kept);
                shims.put(kept.key(), entry);
            }
            if (!shims.equals(state.shims())) {
                changes.add(state.listing(shims));
            }
        }
        return changes;
    }

    /** Writing through a link would replace a program that lives elsewhere. */
    private static void requireNoLink(Host host, Slot slot) throws IOException {
        String binary = slot.binary();
        int slash = binary.lastIndexOf('/');
        if (Files.isSymbolicLink(host.path(binary.substring(0, slash)).resolve(binary.substring(slash + 1)))) {
            throw new IOException(binary + " is a symbolic link, which settle did not make; remove it first");
        }
    }
}
