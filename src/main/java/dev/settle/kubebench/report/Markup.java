package dev.settle.kubebench.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;

/** A piece of HTML or SVG. Any other value that goes into one is escaped, so users' text stays text. */
record Markup(String html) {
    /** @param attributes alternating names and values */
    static Markup tag(String name, List<?> attributes, Object... children) {
        StringBuilder html = new StringBuilder("<").append(name);
        for (int i = 0; i < attributes.size(); i += 2) {
            html.append(' ')
                    .append(attributes.get(i))
                    .append("=\"")
                    .append(render(attributes.get(i + 1)))
                    .append('"');
        }
        return new Markup(html.append('>')
                .append(render(List.of(children)))
                .append("</")
                .append(name)
                .append('>')
                .toString());
    }

    static Markup plain(String name, Object... children) {
        return tag(name, List.of(), children);
    }

    static Markup styled(String name, String cssClass, Object... children) {
        return tag(name, List.of("class", cssClass), children);
    }

    private static String render(Object value) {
        if (value instanceof Markup markup) {
            return markup.html();
        } else if (value instanceof List<?> list) {
            return list.stream().map(Markup::render).collect(Collectors.joining());
        } else if (value instanceof Double coordinate) {
            return String.format(Locale.ROOT, "%.1f", coordinate);
        }
        return StringEscapeUtils.escapeXml10(value.toString());
    }
}
