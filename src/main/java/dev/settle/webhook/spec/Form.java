package dev.settle.webhook.spec;

import static dev.settle.webhook.spec.WebhookSpec.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.template.Template;
import dev.settle.template.TemplateException;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.event.TemplateData;
import dev.settle.webhook.http.Post;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A Webhook's templates, parsed. Every method throws {@link Unusable}, naming the field, for one that fails. */
final class Form {
    private static final Pattern CONTROLS = Pattern.compile("\\p{Cntrl}+");

    /** For the URL and each header, of which there may be hundreds. */
    private static final int HEAD_STEPS = 10_000;

    private final Settings settings;
    private final Field uri;
    private final Field body;
    private final List<Header> headers;

    record Field(String path, Template template) {
        String render(JsonNode data, Event event, int steps) {
            try {
                return template.render(data, steps);
            } catch (TemplateException e) {
                throw Unusable.invalid(path, e.getMessage() + " (for the event " + event.type() + ")", e);
            }
        }
    }

    private record Header(Field name, Field value) {}

    Form(Settings settings) {
        WebhookSpec spec = settings.spec();
        this.settings = settings;
        this.uri = parse("spec.uri", text(spec.uri()));
        this.body = parse(
                "spec.payloadTemplate" + (text(spec.payloadTemplate()).isEmpty() ? "Reference" : ""), settings.body());
        this.headers = spec.headers().entrySet().stream()
                .map(header -> new Header(
                        parse("spec.headers." + header.getKey(), header.getKey()),
                        parse("spec.headers." + header.getKey(), text(header.getValue()))))
                .toList();
    }

    /** Also refuses fields that no event has. */
    static Field parse(String path, String text) {
        try {
            Template template = Template.parse(text);
            template.check(TemplateData.COMPLETE);
            return new Field(path, template);
        } catch (TemplateException e) {
            String message = String.valueOf(e.getMessage())
                    .replaceFirst(
                            "there is no field Envs; the value has .*",
                            "templates cannot read the environment; use config");
            throw Unusable.invalid(path, message, e);
        }
    }

    Post filledWith(Event event) {
        JsonNode data = TemplateData.of(event, settings.config());
        String url = uri.render(data, event, HEAD_STEPS).strip();
        Map<String, String> rendered = new HashMap<>();
        long length = url.length();
        for (Header header : headers) {
            String name = header.name().render(data, event, HEAD_STEPS);
            // A message may have line breaks, and a Secret often ends in one.
            String value = CONTROLS.matcher(header.value().render(data, event, HEAD_STEPS))
                    .replaceAll(" ")
                    .strip();
            rendered.put(name, value);
            length += name.length() + value.length();
            if (length > Post.MAX_HEAD) {
                break; // The request is refused as it is, and more would only take memory.
            }
        }
        return new Post(url, rendered, body(data, event));
    }

    private String body(JsonNode data, Event event) {
        if (!settings.body().isEmpty()) {
            return body.render(data, event, Template.MAX_STEPS);
        }
        String key = text(settings.spec().payloadObjectField());
        return key.isEmpty() ? event.text() : Json.text(Json.object(key, event.text()));
    }
}
