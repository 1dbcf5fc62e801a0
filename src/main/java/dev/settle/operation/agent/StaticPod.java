package dev.settle.operation.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.settle.cluster.Json;
import dev.settle.host.AtomicFiles;
import dev.settle.host.Host;
import dev.settle.operation.model.Report;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** The manifest of one of kubeadm's static pods. */
record StaticPod(String name, Path file, JsonNode manifest) {
    static Optional<StaticPod> read(Host host, String name) throws IOException {
        Path file = host.path("/etc/kubernetes/manifests/" + name + ".yaml");
        return Files.exists(file) ? Optional.of(new StaticPod(name, file, yaml(file))) : Optional.empty();
    }

    /** A parser's message quotes the file, which may hold a key, so it is left out. */
    static JsonNode yaml(Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        try {
            return new YAMLMapper().readTree(content);
        } catch (IOException e) {
            throw new IOException(file + " is not valid YAML", e);
        }
    }

    Optional<String> flag(String flag) {
        String prefix = "--" + flag + "=";
        return Stream.of("command", "args")
                .flatMap(field -> Json.items(manifest.at("/spec/containers/0/" + field)).stream())
                .map(JsonNode::asText)
                .filter(word -> word.startsWith(prefix))
                .reduce((earlier, later) -> later)
                .map(word -> word.substring(prefix.length()));
    }

    String require(String flag) throws IOException {
        return flag(flag).orElseThrow(() -> new IOException(file + " has no --" + flag));
    }

    /**
     * Makes the kubelet replace the pod, by changing an annotation. The usual way, moving the manifest out and back,
     * leaves a node without its API server if whoever does it dies in between.
     */
    void restart(String mark) throws IOException {
        DumperOptions layout = new DumperOptions();
        layout.setProcessComments(true);
        layout.setSplitLines(false);
        Yaml yaml = new Yaml(new LoaderOptions().setProcessComments(true), layout);
        StringWriter text = new StringWriter();
        try {
            Node document = yaml.compose(new StringReader(Files.readString(file)));
            List<NodeTuple> annotations =
                    child(child(document, "metadata"), "annotations").getValue();
            annotations.removeIf(entry -> hasKey(entry, Report.RESTART_MARK));
            annotations.add(new NodeTuple(scalar(Report.RESTART_MARK), scalar(mark)));
            yaml.serialize(document, text);
        } catch (YAMLException e) {
            throw new IOException(file + " cannot be edited as YAML", e);
        }
        ObjectNode expected = manifest.deepCopy();
        expected.withObject("/metadata/annotations").put(Report.RESTART_MARK, mark);
        if (!expected.equals(new YAMLMapper().readTree(text.toString()))) {
            throw new IOException(file + " cannot be annotated without changing something else in it");
        }
        AtomicFiles.write(file, text.toString(), AtomicFiles.PRIVATE);
    }

    private MappingNode child(Node parent, String key) throws IOException {
        if (!(parent instanceof MappingNode mapping)) {
            throw new IOException(file + " is not the manifest of a pod");
        }
        for (NodeTuple entry : mapping.getValue()) {
            if (hasKey(entry, key) && entry.getValueNode() instanceof MappingNode found) {
                return found;
            }
        }
        MappingNode added = new MappingNode(Tag.MAP, new ArrayList<>(), DumperOptions.FlowStyle.BLOCK);
        mapping.getValue().removeIf(entry -> hasKey(entry, key));
        mapping.getValue().add(0, new NodeTuple(scalar(key), added));
        return added;
    }

    private static boolean hasKey(NodeTuple entry, String key) {
        return entry.getKeyNode() instanceof ScalarNode name && name.getValue().equals(key);
    }

    private static ScalarNode scalar(String text) {
        return new ScalarNode(Tag.STR, text, null, null, DumperOptions.ScalarStyle.PLAIN);
    }
}
