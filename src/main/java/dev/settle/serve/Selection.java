package dev.settle.serve;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Names;
import dev.settle.cluster.Spelling;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Reconciler;
import java.util.List;
import java.util.Map;

/**
 * The part of settle that a controller runs.
 *
 * @param namespace the only one that it works in, or empty for the whole cluster
 * @param narrowed whether the features were chosen by name
 */
public record Selection(List<Feature> features, String namespace, boolean narrowed) {

    /** @param names none for every feature that can work in the namespace */
    public static Selection of(List<Feature> all, List<String> names, String namespace) {
        if (!namespace.isEmpty() && !Names.isDnsLabel(namespace)) {
            throw new BadInputException(Spelling.quote(namespace) + " is not a valid namespace name");
        }
        List<String> known = all.stream().map(Feature::name).toList();
        for (String name : names) {
            if (!known.contains(name)) {
                throw new BadInputException(
                        "--controllers: " + Spelling.quote(name) + " is not one of " + String.join(", ", known));
            } else if (!fits(all.get(known.indexOf(name)), namespace)) {
                throw new BadInputException("the " + name
                        + " controller works on the whole cluster, and cannot be kept to namespace " + namespace);
            }
        }
        List<Feature> chosen = all.stream()
                .filter(feature -> names.isEmpty() ? fits(feature, namespace) : names.contains(feature.name()))
                .toList();
        return new Selection(chosen, namespace, !names.isEmpty());
    }

    private static boolean fits(Feature feature, String namespace) {
        return namespace.isEmpty() || isNamespaced(feature);
    }

    public static boolean isNamespaced(Feature feature) {
        return feature.reconcilers().stream()
                .anyMatch(reconciler -> reconciler.definition().kind().namespaced());
    }

    /** As {@link Feature#served} sets them up. */
    public Selection served(Map<String, String> environment, boolean inCluster) {
        return new Selection(
                features.stream()
                        .map(feature -> feature.served(environment, inCluster))
                        .toList(),
                namespace,
                narrowed);
    }

    /** With this feature in place of the one of its name. */
    public Selection with(Feature configured) {
        return new Selection(
                features.stream()
                        .map(feature -> feature.name().equals(configured.name()) ? configured : feature)
                        .toList(),
                namespace,
                narrowed);
    }

    public List<String> names() {
        return features.stream().map(Feature::name).toList();
    }

    public List<Definition> definitions() {
        return features.stream()
                .flatMap(feature -> feature.reconcilers().stream())
                .map(Reconciler::definition)
                .toList();
    }
}
