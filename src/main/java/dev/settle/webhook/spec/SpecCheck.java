package dev.settle.webhook.spec;

import static dev.settle.webhook.spec.WebhookSpec.text;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Selector;
import dev.settle.cluster.Spelling;
import dev.settle.webhook.event.EventTypes;
import dev.settle.webhook.http.AddressGuard;
import dev.settle.webhook.spec.WebhookSpec.Parameter;
import dev.settle.webhook.spec.WebhookSpec.SecretKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is wrong with a Webhook or a WebhookTemplate, as far as can be told without a cluster. */
public final class SpecCheck {
    /** Bounds the work of checking and rendering one spec. */
    private static final int MAX_ENTRIES = 100;

    private final List<Problem> problems = new ArrayList<>();
    private final String namespace;

    private record Checked(List<Problem> problems) {}

    private SpecCheck(String namespace) {
        this.namespace = namespace;
    }

    public static List<Problem> of(KubeObject object) {
        return object.derive(Checked.class, same -> new Checked(check(same))).problems();
    }

    private static List<Problem> check(KubeObject object) {
        WebhookSpec spec = object.spec(WebhookSpec.class);
        List<Problem> problems = fields(spec, object.namespace());
        if (object.kind().equals(Kinds.WEBHOOK_TEMPLATE)) {
            if (spec.webhookTemplateRef() != null) {
                problems.add(new Problem("spec.webhookTemplateRef", "a WebhookTemplate cannot refer to another"));
            }
        } else if (problems.isEmpty() && !spec.disabled() && spec.webhookTemplateRef() == null) {
            try {
                new Endpoint(Resolver.offline(object), AddressGuard.LOCAL).rehearse();
            } catch (Unusable e) {
                return e.problems();
            }
        }
        return problems;
    }

    /** The faults that each field shows by itself. */
    private static List<Problem> fields(WebhookSpec spec, String namespace) {
        SpecCheck check = new SpecCheck(namespace);
        if (Math.max(
                        spec.headers().size(),
                        Math.max(spec.config().size(), spec.parameters().size()))
                > MAX_ENTRIES) {
            check.add("spec", "headers, config and parameters may each have at most " + MAX_ENTRIES + " entries");
            return check.problems;
        }
        check.events(spec.events());
        check.selector(text(spec.selector()));
        check.template("spec.uri", text(spec.uri()));
        check.template("spec.payloadTemplate", text(spec.payloadTemplate()));
        spec.headers().forEach((name, value) -> {
            check.template("spec.headers." + name, name);
            check.template("spec.headers." + name, text(value));
        });
        spec.config()
                .forEach((name, value) ->
                        check.secret("spec.config." + name + ".secret", value == null ? null : value.secret()));
        check.secret("spec.signingSecret", spec.signingSecret());
        check.parameters(spec.parameters());
        if (!text(spec.payloadTemplateReference()).isEmpty()) {
            check.name("spec.payloadTemplateReference", text(spec.payloadTemplateReference()));
        }
        Optional.ofNullable(spec.webhookTemplateRef())
                .ifPresent(ref -> check.name("spec.webhookTemplateRef.name", ref.name()));
        return check.problems;
    }

    private void events(List<String> events) {
        for (int i = 0; i < events.size(); i++) {
            String event = text(events.get(i));
            if (!EventTypes.RAISED.contains(event) && !EventTypes.NEVER_RAISED.contains(event)) {
                add(
                        "spec.events[" + i + "]",
                        Spelling.quote(event) + " is not an event" + Spelling.hint(event, EventTypes.RAISED));
            }
        }
    }

    private void selector(String selector) {
        try {
            for (Selector.Term term : Selector.parse(selector).terms()) {
                if (!Names.isLabelKey(term.key()) || !term.values().stream().allMatch(Names::isLabelValue)) {
                    add(
                            "spec.selector",
                            Spelling.quote(term.toString()) + " has a key or value that no label can have");
                }
            }
        } catch (IllegalArgumentException e) {
            add("spec.selector", String.valueOf(e.getMessage()));
        }
    }

    private void template(String path, String text) {
        try {
            Form.parse(path, text);
        } catch (Unusable e) {
            problems.addAll(e.problems());
        }
    }

    private void secret(String path, @Nullable SecretKey secret) {
        if (secret == null) {
            return;
        }
        name(path + ".name", secret.name());
        if (!text(secret.namespace()).isEmpty() && !namespace.equals(secret.namespace())) {
            add(path + ".namespace", "only Secrets of this object's own namespace can be read; copy the Secret there");
        }
    }

    private void parameters(List<Parameter> parameters) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < parameters.size(); i++) {
            String path = "spec.parameters[" + i + "]";
            if (!names.add(parameters.get(i).name())) {
                add(path + ".name", Spelling.quote(parameters.get(i).name()) + " is declared twice");
            }
            Patterns.flaw(text(parameters.get(i).pattern())).ifPresent(flaw -> add(path + ".pattern", flaw));
        }
    }

    private void name(String path, String name) {
        if (!Names.isDnsSubdomain(name)) {
            add(path, Spelling.quote(name) + " is not the name of an object");
        }
    }

    private void add(String path, String message) {
        problems.add(new Problem(path, message));
    }
}
