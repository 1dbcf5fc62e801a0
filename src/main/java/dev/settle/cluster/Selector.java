package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A label selector. One with no terms matches everything. */
public record Selector(List<Term> terms) {
    public static final Selector ALL = new Selector(List.of());

    private static final Pattern TERM = Pattern.compile(
            "\\G\\s*(!?)\\s*([^\\s!=<>(),]+)(?:\\s*(==|=|!=|<|>)\\s*([^\\s!=<>(),]*)|\\s+(in|notin)\\s*\\(([^()]*)\\))?\\s*(?:,(?!\\s*$)|$)");

    /** Named as in {@code matchExpressions}. */
    public enum Operator {
        In,
        NotIn,
        Exists,
        DoesNotExist,
        Gt,
        Lt
    }

    public record Term(String key, Operator operator, List<String> values) {
        public boolean matches(Optional<String> value) {
            return switch (operator) {
                case In -> value.isPresent() && values.contains(value.get());
                case NotIn -> value.isEmpty() || !values.contains(value.get());
                case Exists -> value.isPresent();
                case DoesNotExist -> value.isEmpty();
                case Gt ->
                    value.filter(Selector::isInteger)
                            .filter(text -> Long.parseLong(text) > bound())
                            .isPresent();
                case Lt ->
                    value.filter(Selector::isInteger)
                            .filter(text -> Long.parseLong(text) < bound())
                            .isPresent();
            };
        }

        private long bound() {
            return Long.parseLong(values.get(0));
        }

        @Override
        public String toString() {
            String list = String.join(",", values);
            return switch (operator) {
                case In -> values.size() == 1 ? key + "=" + list : key + " in (" + list + ")";
                case NotIn -> values.size() == 1 ? key + "!=" + list : key + " notin (" + list + ")";
                case Exists -> key;
                case DoesNotExist -> "!" + key;
                case Gt -> key + ">" + list;
                case Lt -> key + "<" + list;
            };
        }
    }

    /** Matches objects that have all of these labels. */
    public static Selector of(Map<String, String> labels) {
        return new Selector(new TreeMap<>(labels)
                .entrySet().stream()
                        .map(label -> new Term(label.getKey(), Operator.In, List.of(label.getValue())))
                        .toList());
    }

    /**
     * From {@code matchLabels} and {@code matchExpressions}.
     *
     * @throws IllegalArgumentException for an unknown operator
     */
    public static Selector of(JsonNode selector) {
        List<Term> terms =
                new ArrayList<>(of(Json.strings(selector.path("matchLabels"))).terms());
        for (JsonNode term : selector.path("matchExpressions")) {
            List<String> values = Json.items(term.path("values")).stream()
                    .map(JsonNode::asText)
                    .toList();
            terms.add(new Term(
                    term.path("key").asText(), operator(term.path("operator").asText()), values));
        }
        return new Selector(List.copyOf(terms));
    }

    /**
     * From the text that {@code kubectl -l} takes.
     *
     * @throws IllegalArgumentException if it is not a selector
     */
    public static Selector parse(String text) {
        List<Term> terms = new ArrayList<>();
        int end = 0;
        for (Matcher term = TERM.matcher(text); term.find(); end = term.end()) {
            String sign = term.group(3) != null ? term.group(3) : term.group(5);
            boolean negated = !term.group(1).isEmpty();
            if (sign == null) {
                terms.add(new Term(term.group(2), negated ? Operator.DoesNotExist : Operator.Exists, List.of()));
            } else if (negated || ("<>".contains(sign) && !isInteger(term.group(4)))) {
                break;
            } else {
                String values = term.group(3) != null ? term.group(4) : term.group(6);
                terms.add(new Term(
                        term.group(2), operator(sign), List.of(values.strip().split("\\s*,\\s*", -1))));
            }
        }
        if (!text.substring(end).isBlank()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a selector such as a=b,c!=d,e in (f,g)");
        }
        return new Selector(List.copyOf(terms));
    }

    private static Operator operator(String sign) {
        return switch (sign) {
            case "=", "==", "in", "In" -> Operator.In;
            case "!=", "notin", "NotIn" -> Operator.NotIn;
            case "Exists" -> Operator.Exists;
            case "DoesNotExist" -> Operator.DoesNotExist;
            case ">", "Gt" -> Operator.Gt;
            case "<", "Lt" -> Operator.Lt;
            default ->
                throw new IllegalArgumentException(
                        "\"" + sign + "\" is not one of the operators In, NotIn, Exists and DoesNotExist");
        };
    }

    private static boolean isInteger(String text) {
        return text.matches("-?\\d{1,18}");
    }

    public boolean matches(KubeObject object) {
        return matches(object::label);
    }

    public boolean matches(Map<String, String> labels) {
        return matches(key -> Optional.ofNullable(labels.get(key)));
    }

    public boolean matches(Function<String, Optional<String>> valueOf) {
        for (Term term : terms) {
            if (!term.matches(valueOf.apply(term.key()))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::toString).collect(Collectors.joining(","));
    }
}
