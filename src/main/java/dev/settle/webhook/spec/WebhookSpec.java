package dev.settle.webhook.spec;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.settle.cluster.Doc;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spec of a Webhook, and of a WebhookTemplate. */
public record WebhookSpec(
        @Doc("Where to POST. A Go template.") @Nullable String uri,

        @Doc("The events to send, such as end-test-failed or end-shim-success.")
        List<String> events,

        @Doc("A label selector, such as team=web,env!=dev. Empty matches all work.") @Nullable
        String selector,

        @Doc("Sends an object with this one key, and the default JSON as its text.") @Nullable
        String payloadObjectField,

        @Doc("The body, as a Go template.") @Nullable String payloadTemplate,

        @Doc("A Testkube Template of type webhook that holds the body.") @Nullable
        String payloadTemplateReference,

        @Doc("Names and values are Go templates.") Map<String, String> headers,

        @Doc("Records and sends nothing. Events that already wait are kept.")
        boolean disabled,

        @Doc("Sends the end of a test only if its status differs from that of the run before.")
        boolean onStateChange,

        @Doc("Values that templates read as .Config.") Map<String, ConfigValue> config,

        @Doc("Defaults and rules for the entries of config.")
        List<Parameter> parameters,

        @Doc("A WebhookTemplate in this namespace that fills in the rest.") @Nullable
        Reference webhookTemplateRef,

        @Doc("Holds whsec_ keys for Standard Webhooks signatures.") @Nullable
        SecretKey signingSecret,

        @Doc("Routing in Testkube's control plane. It has no effect here.") @Nullable
        Target target) {

    public record ConfigValue(
            @Doc("The value.") @Nullable String value,

            @Doc("Holds the value, and wins over value.") @Nullable
            SecretKey secret) {}

    public record SecretKey(
            @Doc("If given, it must be this object's own.") @Nullable
            String namespace,

            @Doc("The Secret's name.") String name,
            @Doc("The key in it.") String key) {}

    public record Parameter(
            @Doc("The entry of config that this describes.") String name,
            @Doc("For people.") @Nullable String description,
            @Doc("Whether config or default must give it.") boolean required,
            @Doc("For people.") @Nullable String example,

            @Doc("The value if config has none.") @JsonProperty("default") @Nullable
            String fallback,

            @Doc("An RE2 expression that must be found in the value.") @Nullable
            String pattern) {}

    public record Reference(
            @Doc("The WebhookTemplate's name.") String name) {}

    public record Target(
            @Doc("No effect.") Map<String, List<String>> match,
            @Doc("No effect.") Map<String, List<String>> not,
            @Doc("No effect.") List<String> replicate,
            @Doc("No effect.") @Nullable String schedulerPolicy) {}

    /** This spec, with a WebhookTemplate's filling in what it leaves out. */
    public WebhookSpec over(WebhookSpec base) {
        Map<String, Parameter> byName = new LinkedHashMap<>();
        Stream.concat(base.parameters.stream(), parameters.stream()).forEach(each -> byName.put(each.name(), each));
        Map<String, String> allHeaders = merged(headers, base.headers);
        allHeaders
                .keySet()
                .removeIf(name ->
                        !headers.containsKey(name) && headers.keySet().stream().anyMatch(name::equalsIgnoreCase));
        return new WebhookSpec(
                either(uri, base.uri),
                Stream.concat(events.stream(), base.events.stream()).distinct().toList(),
                either(selector, base.selector),
                either(payloadObjectField, base.payloadObjectField),
                either(payloadTemplate, base.payloadTemplate),
                either(payloadTemplateReference, base.payloadTemplateReference),
                allHeaders,
                disabled || base.disabled,
                onStateChange || base.onStateChange,
                merged(config, base.config),
                List.copyOf(byName.values()),
                null,
                signingSecret != null ? signingSecret : base.signingSecret,
                target != null ? target : base.target);
    }

    private static String either(@Nullable String own, @Nullable String base) {
        return text(own).isEmpty() ? text(base) : text(own);
    }

    private static <T> Map<String, T> merged(Map<String, T> own, Map<String, T> base) {
        Map<String, T> merged = new LinkedHashMap<>(base);
        merged.putAll(own);
        return merged;
    }

    /** Testkube does not tell an empty field from an absent one. */
    public static String text(@Nullable String field) {
        return Objects.requireNonNullElse(field, "");
    }
}
