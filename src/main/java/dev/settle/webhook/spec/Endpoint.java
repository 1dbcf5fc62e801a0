package dev.settle.webhook.spec;

import static dev.settle.webhook.spec.WebhookSpec.text;

import dev.settle.cluster.Problem;
import dev.settle.cluster.Spelling;
import dev.settle.template.TemplateException;
import dev.settle.webhook.event.Event;
import dev.settle.webhook.event.EventTypes;
import dev.settle.webhook.event.Samples;
import dev.settle.webhook.http.AddressGuard;
import dev.settle.webhook.http.Post;
import dev.settle.webhook.http.Reply;
import dev.settle.webhook.http.Sender;
import dev.settle.webhook.http.Signer;
import dev.settle.webhook.spec.WebhookSpec.Parameter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns events into requests, and sends them, as one Webhook's settings say. */
public final class Endpoint {
    private final Settings settings;
    private final WebhookSpec spec;
    private final AddressGuard guard;
    private final Signer signer;
    private final Form form;

    /** @throws Unusable if the settings are wrong in a way that shows without an event */
    public Endpoint(Settings settings, AddressGuard guard) {
        this.settings = settings;
        this.spec = settings.spec();
        this.guard = guard;
        Unusable.ifAny(gaps());
        this.signer = settings.signingKeys()
                .map(keys -> Signer.of(keys)
                        .orElseThrow(() -> Unusable.invalid(
                                "spec.signingSecret",
                                "the Secret must hold one to eight keys, each whsec_ followed by base64")))
                .orElse(Signer.NONE);
        this.form = new Form(settings);
    }

    private List<Problem> gaps() {
        List<Problem> problems = new ArrayList<>();
        if (text(spec.uri()).isBlank()) {
            problems.add(new Problem("spec.uri", "is required, here or in a WebhookTemplate"));
        }
        if (events().isEmpty()) {
            problems.add(
                    new Problem(
                            "spec.events",
                            spec.events().isEmpty()
                                    ? "names no event, so nothing would ever be sent"
                                    : "names only events of test suites and workflows, which settle does not run, so nothing would ever be sent"));
        }
        spec.parameters()
                .forEach(parameter -> gap(parameter)
                        .ifPresent(gap ->
                                problems.add(new Problem("spec.config", Spelling.quote(parameter.name()) + gap))));
        return problems;
    }

    private Optional<String> gap(Parameter parameter) {
        String value = settings.config().get(parameter.name());
        if (value == null) {
            return Optional.of(" is a required parameter, and has no value").filter(gap -> parameter.required());
        }
        boolean unknown = settings.masked() && settings.isSecret(parameter.name());
        return unknown || Patterns.isFound(text(parameter.pattern()), value)
                ? Optional.empty()
                : Optional.of(" does not match its pattern " + Spelling.quote(text(parameter.pattern())));
    }

    /** The events that it names and settle raises. */
    public List<String> events() {
        return spec.events().stream()
                .filter(EventTypes.RAISED::contains)
                .distinct()
                .toList();
    }

    /**
     * Renders a sample of each of its events, so that a fault shows now and not when the alert is due.
     *
     * @return warnings, of what does not stop it from sending
     * @throws Unusable if an event could not be sent
     */
    public List<String> rehearse() {
        List<String> warnings = new ArrayList<>();
        List<String> never = spec.events().stream()
                .filter(EventTypes.NEVER_RAISED::contains)
                .distinct()
                .toList();
        if (!never.isEmpty()) {
            warnings.add("settle runs no test suites or workflows, so it never sends " + String.join(", ", never));
        }
        List<String> notJson = events().stream()
                .filter(type -> rehearsal(type).filter(Post::hasInvalidJson).isPresent())
                .toList();
        if (!notJson.isEmpty()) {
            warnings.add("the body for a sample " + notJson.get(0) + " is not valid JSON; put text through toJson");
        }
        return warnings;
    }

    private Optional<Post> rehearsal(String type) {
        Post post;
        try {
            post = form.filledWith(Samples.of(type, settings.namespace(), Instant.EPOCH));
        } catch (Unusable e) {
            if (e.getCause() instanceof TemplateException cause && cause.isOutOfRange()) {
                return Optional.empty();
            }
            throw e;
        }
        if (!settings.masked() || !(post.url() + post.headers().keySet()).contains(Resolver.MASK)) {
            post.flaw().ifPresent(flaw -> Unusable.ifAny(List.of(new Problem("spec", flaw))));
            post.host().flatMap(guard::refusal).ifPresent(why -> Unusable.ifAny(List.of(new Problem("spec.uri", why))));
        }
        return Optional.of(post);
    }

    /** @throws Unusable if a template does not fit the event */
    public Post request(String id, Event event, Instant time) {
        return form.filledWith(event).stamped(id, time, signer);
    }

    /** One attempt. */
    public Reply send(String id, Event event) {
        try {
            return Sender.send(request(id, event, Instant.now()), guard);
        } catch (Unusable e) {
            return Reply.of(Reply.Verdict.REJECTED, String.valueOf(e.getMessage()));
        }
    }
}
