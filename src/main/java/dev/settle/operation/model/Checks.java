package dev.settle.operation.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Selector;
import dev.settle.job.Sizes;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** What is wrong with a spec that fits the schema. Whatever reaches a root command or a path is checked here. */
public final class Checks {
    private static final int LIST_LIMIT = 100;
    /** A command travels in one environment variable, which Linux limits to 128 KiB. */
    private static final int COMMAND_LIMIT = 16 * 1024;

    private static final int SPEC_LIMIT = 128 * 1024;
    private static final int LABELS_KIB = 32;
    private static final Duration LONGEST = Duration.ofDays(7);
    private static final Pattern CHECK_NAME = Pattern.compile("\\w[\\w./:-]*");

    private final List<Problem> problems = new ArrayList<>();

    private Checks() {}

    public static List<Problem> of(KubeObject object) {
        return object.derive(Checks.class, Checks::run).problems;
    }

    private static Checks run(KubeObject object) {
        Checks checks = new Checks();
        // The nodes that an operation lists in a group are bounded by its plan.
        if (Lineage.isRoot(object)) {
            checks.require(Json.size(object.at("/spec")) <= SPEC_LIMIT, "spec", "is larger than 128 KiB");
            checks.problems.addAll(Sizes.over(
                    LABELS_KIB, "metadata.labels", object.labels(), "every group and task gets a copy of them"));
        }
        if (object.kind().equals(Kinds.OPERATION)) {
            checks.operation(OperationSpec.of(object));
        } else if (object.kind().equals(Kinds.GROUP)) {
            checks.group("spec", GroupSpec.of(object));
        } else {
            checks.require(Names.isDnsSubdomain(TaskSpec.node(object)), "spec.nodeName", "must name a node");
            checks.task("spec", TaskSpec.of(object));
        }
        return checks;
    }

    private void operation(OperationSpec spec) {
        long types = Stream.of(spec.upgrade(), spec.renewCertificates(), spec.custom())
                .filter(Objects::nonNull)
                .count();
        require(types == 1, "spec", "needs exactly one of upgrade, renewCertificates and custom");
        if (spec.upgrade() != null) {
            upgrade(spec.upgrade());
        }
        if (spec.renewCertificates() != null) {
            renew("spec.renewCertificates", spec.renewCertificates());
        }
        if (spec.custom() != null) {
            each("spec.custom.workflow", spec.custom().workflow(), (path, entry) -> {
                require(Names.isDnsSubdomain(entry.name()), path + ".metadata.name", "is not a valid name");
                group(path + ".spec", entry.spec());
                require(
                        spec.soakTime().isEmpty()
                                || entry.spec().template().spec().commands().size() != LIST_LIMIT,
                        path + ".spec.template.spec.commands",
                        "may have at most " + (LIST_LIMIT - 1) + " entries, since spec.soak adds one");
            });
        }
        OperationSpec.Workers workers = spec.workersOrAll();
        selector("spec.workers.selector", workers.selector());
        spread("spec.workers", workers.concurrency(), workers.topologyKey());
        require(spec.soak() == null || spec.soak().compareTo(LONGEST) <= 0, "spec.soak", "may be at most 168h");
        drain("spec.drain", spec.drain());
        each("spec.imagePullSecrets", spec.imagePullSecrets(), this::name);
        if (spec.window() != null) {
            try {
                spec.window().opening(Instant.EPOCH);
            } catch (DateTimeException e) {
                require(false, "spec.window", "needs times such as \"22:00\" and a known time zone: " + e.getMessage());
            }
        }
    }

    private void upgrade(OperationSpec.Upgrade upgrade) {
        String path = "spec.upgrade";
        require(!upgrade.kubernetesVersion().isEmpty(), path + ".kubernetesVersion", "must not be empty");
        release(
                path,
                new Action.Release(
                        upgrade.kubernetesVersion(), upgrade.local(), upgrade.releaseURL(), upgrade.packageManager()));
        each(path + ".via", upgrade.via(), (at, hop) -> attempt(at, () -> Version.parse(hop)));
        ignored(path, upgrade.ignorePreflightErrors());
    }

    private void group(String path, GroupSpec spec) {
        selector(path + ".nodeSelector", spec.nodeSelector());
        spread(path, spec.concurrency(), spec.topologyKey());
        spec.template()
                .labels()
                .forEach((key, value) -> require(
                        Names.isLabelKey(key) && Names.isLabelValue(value),
                        path + ".template.metadata.labels",
                        "\"" + key + "=" + value + "\" is not a valid label"));
        task(path + ".template.spec", spec.template().spec());
    }

    private void task(String path, TaskSpec spec) {
        require(!spec.commands().isEmpty(), path + ".commands", "needs at least one command");
        each(path + ".commands", spec.commands(), (at, command) -> {
            require(Json.size(command) <= COMMAND_LIMIT, at, "is larger than 16 KiB");
            if (command.types().size() == 1) {
                action(at + "." + command.type().key(), command.action());
            } else {
                require(
                        false,
                        at,
                        "needs exactly one key, such as exec or wait, and has "
                                + command.types().size());
            }
        });
        drain(path + ".drain", spec.drain());
    }

    private void action(String path, Action action) {
        if (action instanceof Action.Preflight preflight) {
            each(path + ".releases", preflight.releases(), this::release);
        } else if (action instanceof Action.Release release) {
            release(path, release);
        } else if (action instanceof Action.Kubeadm kubeadm) {
            attempt(path + ".kubernetesVersion", kubeadm::version);
            ignored(path, kubeadm.ignorePreflightErrors());
        } else if (action instanceof Action.KubeProxy proxy) {
            attempt(path + ".kubernetesVersion", proxy::version);
        } else if (action instanceof Action.Renew renew) {
            renew(path, renew);
        } else if (action instanceof Action.OnNodes on) {
            each(path + ".nodes", on.nodes(), this::name);
        } else if (action instanceof Action.Wait wait) {
            require(wait.seconds() >= 0, path + ".seconds", "must not be negative");
        } else if (action instanceof Action.Exec exec) {
            exec(path, exec);
        }
    }

    private void exec(String path, Action.Exec exec) {
        List<String> argv = exec.command();
        boolean named =
                !argv.isEmpty() && !argv.get(0).isEmpty() && !argv.get(0).startsWith("-");
        require(named, path + ".command", "must start with a program");
        require(argv.stream().noneMatch(word -> word.contains("\0")), path + ".command", "must not hold a NUL");
        Integer seconds = exec.timeoutSeconds();
        require(
                seconds == null || (seconds > 0 && seconds <= LONGEST.toSeconds()),
                path + ".timeoutSeconds",
                "must be from 1 to " + LONGEST.toSeconds());
    }

    private void release(String path, Action.Release release) {
        attempt(path + ".kubernetesVersion", release::version);
        String mirror = release.releaseURL();
        int sources = (release.local() ? 1 : 0) + (mirror == null ? 0 : 1) + (release.packageManager() == null ? 0 : 1);
        require(sources <= 1, path, "may have only one of local, releaseURL and packageManager");
        if (mirror != null) {
            HttpUrl url = HttpUrl.parse(mirror);
            require(
                    url != null && Stream.of("@", "?", "#").noneMatch(mirror::contains),
                    path + ".releaseURL",
                    "must be an http or https URL with no password, query or fragment");
        }
    }

    private void renew(String path, Action.Renew renew) {
        each(
                path + ".commands",
                renew.commands(),
                (at, name) -> require(
                        name.equals(Action.Renew.ALL)
                                || LeafCertificate.named(name).isPresent(),
                        at,
                        "\"" + name + "\" is not one of all, "
                                + Stream.of(LeafCertificate.values())
                                        .map(LeafCertificate::key)
                                        .collect(Collectors.joining(", "))));
        Integer days = renew.expiringWithinDays();
        require(days == null || days > 0, path + ".expiringWithinDays", "must be at least 1");
    }

    private void ignored(String path, List<String> names) {
        each(
                path + ".ignorePreflightErrors",
                names,
                (at, name) -> require(
                        CHECK_NAME.matcher(name).matches(), at, "\"" + name + "\" is not the name of a kubeadm check"));
    }

    private void drain(String path, @Nullable DrainPolicy policy) {
        if (policy != null) {
            selector(path + ".waitFor", policy.waitFor());
            require(!policy.timeoutOrDefault().isZero(), path + ".timeout", "must be more than zero");
        }
    }

    private void spread(String path, @Nullable Integer concurrency, @Nullable String topologyKey) {
        require(concurrency == null || concurrency > 0, path + ".concurrency", "must be at least 1");
        require(topologyKey == null || Names.isLabelKey(topologyKey), path + ".topologyKey", "is not a label's key");
    }

    private void selector(String path, @Nullable JsonNode selector) {
        if (selector != null) {
            attempt(path, () -> Selector.of(selector).terms().forEach(term -> term(path, term)));
        }
    }

    private void term(String path, Selector.Term term) {
        boolean valid = switch (term.operator()) {
            case In, NotIn -> !term.values().isEmpty();
            case Exists, DoesNotExist -> term.values().isEmpty();
            case Gt, Lt -> false;
        };
        require(valid && Names.isLabelKey(term.key()), path, "the term for \"" + term.key() + "\" is not valid");
    }

    private void name(String path, String name) {
        require(Names.isDnsSubdomain(name), path, "\"" + name + "\" is not a valid name");
    }

    private <T> void each(String path, List<T> items, BiConsumer<String, T> check) {
        require(items.size() <= LIST_LIMIT, path, "may have at most " + LIST_LIMIT + " entries");
        for (int i = 0; i < Math.min(items.size(), LIST_LIMIT); i++) {
            check.accept(path + "[" + i + "]", items.get(i));
        }
    }

    private void attempt(String path, Runnable reading) {
        try {
            reading.run();
        } catch (IllegalArgumentException e) {
            require(false, path, String.valueOf(e.getMessage()));
        }
    }

    private void require(boolean holds, String path, String message) {
        if (!holds) {
            problems.add(new Problem(path, message));
        }
    }
}
