package dev.settle.template;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever the text, parsing, checking and rendering give an answer or a TemplateException, and nothing else. */
class TemplateFuzzTest {
    private static final List<String> FUNCTIONS = List.of(Functions.names().split(", "));
    private static final List<String> VALUES = List.of(
            ".",
            "$",
            ".Name",
            ".Count",
            ".Args",
            ".Labels",
            ".Labels.nope",
            ".Absent",
            ".Start",
            ".Result",
            ".Steps",
            "$.Many",
            "$x",
            "nil",
            "true",
            "0",
            "-1",
            "2",
            "1.5",
            "1e300",
            "9223372036854775807",
            "-9223372036854775808",
            "\"\"",
            "\"é😀\"",
            "\"%s\"",
            "\"%-5.2f|%q\"",
            "\"%03d%\"",
            "\"%.1v\"",
            "`team`");
    private static final List<String> SCRAPS = List.of(
            "{{", "}}", "{{- ", " -}}", "/*", "*/", "(", ")", "|", ",", ":=", "=", " ", "\n", "\"", "`", "'", "\\",
            "\\u12", ".", "$", "-", "0x", "1e", "_", "if ", "else ", "end", "range ", "with ", "break", "\0", "\uD83D",
            "{{end}}");

    private final Random random = new Random(20260101);

    @Test
    void wellFormedTemplatesRenderOrSayWhyNot() {
        int rendered = 0;
        for (int i = 0; i < 10_000; i++) {
            rendered += tryOut("{{ $x := .Name }}" + body(2)) ? 1 : 0;
        }
        assertThat(rendered).as("so that the renderer is reached too").isBetween(1_000, 9_000);
    }

    @Test
    void damagedTemplatesAreRefusedWithAPlace() {
        int rendered = 0;
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder("{{ $x := .Name }}" + body(1));
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length() + 1);
                text.replace(at, at + random.nextInt(3), any(SCRAPS));
            }
            rendered +=
                    tryOut(text.substring(0, random.nextInt(5) == 0 ? random.nextInt(text.length()) : text.length()))
                            ? 1
                            : 0;
        }
        assertThat(rendered).isBetween(200, 10_000);
    }

    @Test
    void aQuotedStringReadsBackAsItself() {
        for (int i = 0; i < 2_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, random.nextBoolean() ? 0x100 : Character.MAX_CODE_POINT)
                    .filter(c -> Character.getType(c) != Character.SURROGATE)
                    .forEach(text::appendCodePoint);
            String template = "{{" + GoText.quote(text.toString()) + "}}";
            assertThat(Template.parse(template).render(TemplateTest.DATA)).isEqualTo(text.toString());
        }
    }

    private static boolean tryOut(String text) {
        try {
            Template template = Template.parse(text);
            try {
                template.check(TemplateTest.DATA);
            } catch (TemplateException e) {
                assertThat(e).hasMessageContaining("no field");
            }
            assertThat(template.render(TemplateTest.DATA).length()).isLessThanOrEqualTo(Template.MAX_OUTPUT);
            return true;
        } catch (TemplateException e) {
            assertThat(e.getMessage()).as(text).matches("(?s)line [1-9]\\d*, column [1-9]\\d*: .+");
            return false;
        } catch (RuntimeException e) {
            throw new AssertionError(text, e);
        }
    }

    private String body(int depth) {
        String inner = depth == 0 ? "text " : body(depth - 1);
        return switch (random.nextInt(7)) {
            case 0 -> "{{ if " + pipeline(1) + " }}" + inner + "{{ else }}no{{ end }}";
            case 1 -> "{{- with " + pipeline(1) + " -}}" + inner + "{{ end }}";
            case 2 -> "{{ range $i, $x := " + any(VALUES) + " }}" + inner + "{{ continue }}{{ end }}";
            case 3 -> "{{ $x = " + pipeline(1) + " }}" + inner;
            default -> "{{ " + pipeline(2) + " }}";
        };
    }

    private String pipeline(int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return any(VALUES);
        }
        Functions.Function function = Functions.named(any(FUNCTIONS)).orElseThrow();
        int count = Math.min(function.most(), function.least() + random.nextInt(3));
        boolean piped = count > 0 && random.nextBoolean();
        StringBuilder call = new StringBuilder(piped ? pipeline(depth - 1) + " | " : "").append(function.name());
        for (int i = piped ? 1 : 0; i < count; i++) {
            call.append(random.nextInt(4) == 0 ? " (" + pipeline(depth - 1) + ")" : " " + any(VALUES));
        }
        return call.toString();
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
