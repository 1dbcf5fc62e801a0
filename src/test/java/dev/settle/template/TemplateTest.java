package dev.settle.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
    static final JsonNode DATA = Json.object(
            "Name", "smoke",
            "Count", 3,
            "Empty", "",
            "Yes", true,
            "Absent", Json.REMOVE,
            "Args", List.of("a", "b", "c"),
            "None", List.of(),
            "Many", Collections.nCopies(200, 1),
            "Steps",
            List.of(Json.object("Name", "login", "Ok", true), Json.object("Name", "pay", "Ok", false)),
            "Labels", Values.map(Json.object("team", "web", "app", "shop")),
            "NoLabels", Values.map(Json.object()),
            "Config", Values.map(Json.object("api-key", "hunter2")),
            "Start", Values.time(Instant.parse("2024-01-02T03:04:05.678Z")),
            "Result",
            Values.struct(Json.object("Status", "passed", "Output", ""), Json.object("status", "passed")));

    private static String render(String text) {
        return Template.parse(text).render(DATA);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            plain { text }}                                          → plain { text }}
            {{ .Name }}/{{.Count}}/{{ .Yes }}/{{ .Result.Status }}   → smoke/3/true/passed
            {{ .Args }} {{ .Labels }} {{ .Absent }}                  → [a b c] map[app:shop team:web] <nil>
            {{ .Start }}                                             → 2024-01-02 03:04:05.678 +0000 UTC
            {{ .Labels.team }} {{ .Labels.nope }}                    → web <no value>
            [{{ index .Labels "nope" }}] {{ index .Args 1 }}         → [] b
            {{ (index .Steps 1).Name }}                              → pay
            a  {{- .Name -}}  b {{-3}} {{ 1.50 }} {{ 0x10 }}         → asmokeb -3 1.5 16
            a {{/* }} */}}b {{- /* gone */ -}} c                     → a bc
            {{ if eq .Result.Status "passed" }}y{{ else }}n{{ end }} → y
            {{ if .Empty }}1{{ else if .None }}2{{ else }}3{{ end }} → 3
            {{ if .NoLabels }}1{{ else if .Result }}2{{ end }}       → 2
            {{ with .Absent }}1{{ else with .Name }}{{ . }}{{ end }} → smoke
            {{ range .Args }}{{ . }}{{ $.Count }}{{ end }}           → a3b3c3
            {{ range $i, $a := .Args }}{{ $i }}{{ $a }}{{ end }}     → 0a1b2c
            {{ range $k, $v := .Labels }}{{ $k }}={{ $v }};{{ end }} → app=shop;team=web;
            {{ range $s := .Steps }}{{ $s.Name }}{{ end }}           → loginpay
            {{ range .None }}x{{ else }}none{{ end }}                → none
            {{ range .Args }}{{ if eq . "b" }}{{ break }}{{ end }}{{ . }}{{ end }}    → a
            {{ range .Args }}{{ if eq . "b" }}{{ continue }}{{ end }}{{ . }}{{ end }} → ac
            {{ $x := 1 }}{{ if .Yes }}{{ $x = 2 }}{{ $x := 3 }}{{ end }}{{ $x }}      → 2
            {{ and .Absent .Absent.Name }} {{ or .Empty .Name .Nope }} {{ not .None }} → <nil> smoke true
            {{ gt (len .Args) 2 }} {{ le "b" "a" }} {{ ne .Count 3 }} {{ eq 1 2 1 }}  → true false false true
            {{ eq .Absent nil }} {{ eq .Labels.nope "x" }} {{ len "é" }}              → true false 2
            {{ if eq (.Result.Status | executionstatustostring) "passed" }}y{{ end }} → y
            {{ slice .Name 1 3 }} {{ slice .Args 2 }}                → mo [c]
            {{ urlquery .Labels.nope }} {{ or nil }}                 → %3Cno+value%3E <no value>
            {{ 999999.5 }} {{ 1000000.0 }} {{ 0.0001 }} {{ 0.00001 }} → 999999.5 1e+06 0.0001 1e-05
            {{ print 1 2 "a" 3 }}                                    → 1 2a3
            {{ printf "%s|%5d|%-3v|%03d|%q|%.2f|%x|%%" "a" 4 1 -7 "b" 2.345 255 }} → a|    4|1  |-07|"b"|2.35|ff|%
            {{ html "<a&'>" }} {{ js "a'<" }} {{ urlquery "a b&*" }} → &lt;a&amp;&#39;&gt; a\\'\\u003C a+b%26%2A
            {{ toJson .Result }} {{ toJson .Labels }} {{ toJson "a\\n<" }} → {"status":"passed"} {"app":"shop","team":"web"} "a\\n\\u003c"
            {{ .Name | upper | quote }} {{ lower "AB" }} {{ quote "\\x01\\"" }}       → "SMOKE" ab "\\x01\\""
            {{ .Empty | default "x" }} {{ .Labels.nope | default "y" }} {{ default 1 .Count }} → x y 3
            {{ trunc 2 .Name }} {{ trunc -2 .Name }} {{ trunc 9 .Name }}              → sm ke smoke
            {{ .Name | replace "o" "00" | b64enc }}                  → c20wMGtl
            {{credential("api-key")}} {{ credential "api-key" }}     → hunter2 hunter2
            {{ `a\\n` }} {{ "\\303\\251" }}                          → a\\n é
            """)
    void rendersAsGoDoes(String template, String expected) {
        assertThat(render(template)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '~', textBlock = """
            {{ env "HOME" }}                       → column 4: the function env is not supported
            {{ .Name | expandenv }}                → column 12: the function expandenv is not supported
            {{ call .Name }}                       → column 4: the function call is not supported
            {{ define "a" }}{{ end }}              → column 4: define is not supported
            {{ template "a" }}                     → column 4: template is not supported
            {{ .Start.Format "2006" }}             → column 4: only a function takes arguments
            ab {{ .Name                            → column 4: this action has no closing }}
            {{ if .Yes }}a                         → column 4: this if has no end
            {{ if 1 }}{{ else }}{{ else }}{{ end }} → column 4: this if has a second else
            {{ end }}                              → column 4: this end belongs to no if, with or range
            {{ break }}                            → column 4: break is outside a range
            {{ }}                                  → column 4: expected a value but found }}
            {{ "a }}                               → column 4: this string has no closing quote
            {{ "\\q" }}                            → column 4: this string has an unknown escape
            {{ 'a' }}                              → column 4: character constants are not supported
            {{/* a }}                              → column 1: this comment does not end
            {{ 12ab }}                             → column 4: 12ab is not a number
            {{ (len .Args }}                       → column 15: expected ) but found }}
            {{ len }}                              → column 4: len takes 1 argument, and has 0
            {{ 1 | eq }}                           → column 8: eq takes at least 2 arguments, and has 1
            {{ 1 | .Name }}                        → column 8: expected a function after |
            {{ upper("a") }}                       → column 9: expected a space
            {{ if 1 }}{{ $x := 1 }}{{ end }}{{ $x }} → column 36: the variable $x is not declared here
            """)
    void refusesWhenParsing(String template, String problem) {
        assertThatThrownBy(() -> Template.parse(template)).hasMessageStartingWith("line 1, " + problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', textBlock = """
            {{ .Result.Statuz }}      → column 11: there is no field Statuz; .Result has Output, Status
            {{ .Absent.Name }}        → column 11: .Absent is absent, so it has no field Name
            {{ .Name.Length }}        → column 9: .Name is a string, so it has no field Length
            {{ eq .Count "3" }}       → column 4: eq: cannot compare a number with a string
            {{ index .Args 3 }}       → column 4: index: the index is out of range
            {{ range .Name }}{{end}}  → column 4: range needs a list or a map, not a string
            {{ upper .Count }}        → column 4: upper: argument 1 must be a string, not a number
            {{ printf "%d" .Name }}   → column 4: printf: %d cannot print a string
            {{ credential "other" }}  → column 4: credential: config has no entry of that name; add one that names a Secret
            """)
    void failsWhenTheDataDoesNotFit(String template, String problem) {
        assertThatThrownBy(() -> render(template)).hasMessage("line 1, " + problem);
    }

    @Test
    void countsLines() {
        assertThatThrownBy(() -> render("a\n\n  {{ .Nope }}")).hasMessageStartingWith("line 3, column 6: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', textBlock = """
            {{ if .Empty }}{{ .Nope }}{{ end }}
            {{ if .Yes }}{{ else }}{{ .Result.Nope }}{{ end }}
            {{ range .Steps }}{{ if false }}{{ .Nope }}{{ end }}{{ end }}
            {{ range .None }}{{ $.Nope }}{{ end }}
            {{ $r := .Result }}{{ or true $r.Nope }}
            {{ if false }}{{ (index .Steps 0).Nope }}{{ end }}
            """)
    void findsUnknownFieldsInBranchesThatAreNotTaken(String template) {
        assertThatCode(() -> render(template)).doesNotThrowAnyException();
        assertThatThrownBy(() -> Template.parse(template).check(DATA)).hasMessageContaining("there is no field Nope");
    }

    @Test
    void doesNotGuessAtWhatTheSampleLeavesOpen() {
        Template template = Template.parse("{{ .Labels.any }}{{ .Absent.Any }}{{ range .None }}{{ .Any }}{{ end }}"
                + "{{ $x := .Name }}{{ $x = .Result }}{{ $x.Status }}{{ with .Result }}{{ .Status }}{{ end }}");
        assertThatCode(() -> template.check(DATA)).doesNotThrowAnyException();
    }

    @Test
    void boundsSourceAndDepth() {
        assertThatThrownBy(() -> render("x".repeat(Template.MAX_SOURCE + 1))).hasMessageContaining("at most 256 KiB");
        assertThatThrownBy(() -> render("{{if 1}}".repeat(20_000))).hasMessageContaining("more than 50 deep");
        assertThatThrownBy(() -> render("{{" + "(".repeat(100_000) + "}}")).hasMessageContaining("more than 50 deep");
        assertThat(render("{{ 1" + "|not".repeat(50_000) + " }}")).isEqualTo("true");
    }

    @Test
    void boundsStepsThoughNothingIsPrinted() {
        assertThatThrownBy(() -> render("{{range $.Many}}".repeat(8) + "{{end}}".repeat(8)))
                .hasMessageContaining("more than 1000000 steps");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', textBlock = """
            {{ range .Many }}{{ range $.Many }}0123456789012345678901234567890123456789{{ end }}{{ end }}
            {{ $s := "ab" }}{{ range .Many }}{{ $s = print $s $s }}{{ end }}
            {{ $s := printf "%999d" 1 }}{{ replace "" (replace "" $s $s) $s }}
            {{ $s := "\\\\" }}{{ range .Many }}{{ $s = toJson $s }}{{ end }}
            """)
    void boundsText(String template) {
        assertThatThrownBy(() -> render(template)).hasMessageContaining("more than 1 MiB of text");
    }
}
