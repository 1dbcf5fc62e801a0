package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import dev.settle.cluster.KubeObject;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of an operation, in order.
 *
 * @param nodeSets groups share these, and each is one string, which keeps the status of a large cluster small
 */
public record Plan(
        OperationSpec.Mode executionMode,

        @Doc("Each is a list of node names, with commas between.")
        List<String> nodeSets,

        List<Group> groups) {

    public record Group(
            String order,
            String name,
            @Doc("An index into nodeSets.") int nodeSet,
            int nodeCount,
            int concurrency,
            @Nullable String topologyKey,
            Map<String, String> annotations,
            GroupSpec.Template template) {

        public String objectName(KubeObject operation) {
            return Kinds.childName(operation, order + "-" + name);
        }
    }

    public List<String> nodes(Group group) {
        return List.of(nodeSets.get(group.nodeSet()).split(",", -1));
    }

    public Set<String> allNodes() {
        return nodeSets.stream()
                .flatMap(set -> Stream.of(set.split(",", -1)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public boolean has(Command.Type type) {
        return groups.stream().anyMatch(group -> group.template().spec().has(type));
    }
}
