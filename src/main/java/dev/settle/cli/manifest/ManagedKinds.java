package dev.settle.cli.manifest;

import dev.settle.cluster.Document;
import dev.settle.cluster.Kind;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Spelling;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import java.util.List;
import java.util.Optional;

/** Tells settle's kinds from other people's, and both from a slip of the keyboard. */
record ManagedKinds(List<Reconciler> reconcilers) {
    /** Some of the groups also hold other projects' kinds, and TestSuiteExecution is no misspelt TestExecution. */
    private static final int SLIP = 2;

    Optional<Reconciler> find(Document document) {
        return reconcilers.stream()
                .filter(reconciler -> is(reconciler.definition().kind(), document.apiVersion(), document.kind()))
                .findFirst();
    }

    boolean has(String apiVersion, String name) {
        return kinds().stream()
                .anyMatch(kind ->
                        kind.group().equals(group(apiVersion)) && kind.name().equals(name));
    }

    /** What is wrong with the apiVersion or kind of a document that {@link #find} does not know. */
    Optional<Problem> mistake(Document document) {
        String group = group(document.apiVersion());
        String version = document.apiVersion().substring(document.apiVersion().indexOf('/') + 1);
        for (Reconciler reconciler : reconcilers) {
            Definition definition = reconciler.definition();
            Kind kind = definition.kind();
            boolean inFormerGroup = definition.olderVersions().contains(document.apiVersion());
            if ((kind.group().equals(group) || inFormerGroup) && kind.name().equals(document.kind())) {
                return Optional.of(
                        inFormerGroup || definition.olderVersions().contains(version)
                                ? new Problem(
                                        "apiVersion",
                                        "settle does not read the older " + kind.name() + " of " + document.apiVersion()
                                                + ", whose fields differ; rewrite it as " + kind.apiVersion())
                                : wrongApiVersion(document, kind.apiVersion()));
            }
        }
        List<String> inGroup = kinds().stream()
                .filter(kind -> kind.group().equals(group))
                .map(Kind::name)
                .toList();
        return Spelling.nearest(document.kind(), inGroup, SLIP)
                .map(name -> new Problem(
                        "kind", "unknown kind " + Spelling.quote(document.kind()) + "; did you mean \"" + name + "\"?"))
                .or(() -> wrongGroup(document, !inGroup.isEmpty()));
    }

    private Optional<Problem> wrongGroup(Document document, boolean groupIsOurs) {
        List<String> homes = kinds().stream()
                .filter(kind -> kind.name().equals(document.kind()))
                .map(Kind::apiVersion)
                .toList();
        boolean cannotBeAnother = groupIsOurs || !document.apiVersion().contains("/");
        return Spelling.nearest(document.apiVersion(), homes)
                .or(() -> homes.stream().filter(home -> cannotBeAnother).findFirst())
                .map(home -> wrongApiVersion(document, home));
    }

    private static Problem wrongApiVersion(Document document, String right) {
        return new Problem(
                "apiVersion",
                "there is no " + document.kind() + " in " + Spelling.quote(document.apiVersion()) + "; did you mean \""
                        + right + "\"?");
    }

    private List<Kind> kinds() {
        return reconcilers.stream()
                .map(reconciler -> reconciler.definition().kind())
                .toList();
    }

    private static boolean is(Kind kind, String apiVersion, String name) {
        return kind.name().equals(name) && kind.apiVersion().equals(apiVersion);
    }

    private static String group(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }
}
