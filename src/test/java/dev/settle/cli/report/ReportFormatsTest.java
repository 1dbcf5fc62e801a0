package dev.settle.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cli.Exit;
import dev.settle.cli.report.Case.Verdict;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class ReportFormatsTest {
    private static final String AWKWARD = "<b> & \"a|b\" [x](y) 😀\n\u001b[31m]]>\0\uD800\uFFFF\n```";
    private static final Case PASSED = new Case("Shim", "shim/a", Verdict.PASSED, "Installed", "on 2 nodes");
    private static final Case FAILED = new Case("Shim", "shim/b", Verdict.FAILED, "NodeFailed", AWKWARD);

    @Test
    void junitCountsVerdictsAndKeepsTextAsText() throws Exception {
        Case waiting = new Case("team.Operation", "operation/c", Verdict.UNFINISHED, "Paused", "");
        byte[] xml = JUnitXml.of(account(List.of(PASSED, FAILED, waiting))).getBytes(UTF_8);

        Document read =
                DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(new ByteArrayInputStream(xml));

        XPath path = XPathFactory.newDefaultInstance().newXPath();
        assertThat(path.evaluate("concat(//@tests, //@failures, //@errors, //@skipped, ' ', //@time)", read))
                .isEqualTo("3110 61.500");
        assertThat(path.evaluate("//testcase[@name='shim/b']/failure/@message", read))
                .isEqualTo("<b> & \"a|b\" [x](y) 😀");
        assertThat(path.evaluate("//failure", read)).endsWith("\n?[31m]]>???\n```");
        assertThat(path.evaluate("//testcase[@classname='team.Operation']/error/@type", read))
                .isEqualTo("Paused");
    }

    @Test
    void markdownPutsTheWorstFirstAndKeepsTextAsText() {
        assertThat(Markdown.of(account(List.of(PASSED, FAILED))))
                .startsWith("""
                ## settle apply failed

                Exit code 1 after 1m1.5s.

                | Result | Name | Reason | Message |
                |---|---|---|---|
                | **failed** | shim/b | NodeFailed | \\<b\\> \\& "a\\|b" \\[x\\](y) 😀 |
                | passed | shim/a | Installed | on 2 nodes |

                ### shim/b

                """)
                .contains("\n    ```\n");
    }

    @Test
    void markdownStaysSmallEnoughForGitHub() {
        List<Case> cases = new ArrayList<>(Collections.nCopies(
                5000, new Case("a", "b", Verdict.PASSED, "c", ("語".repeat(500) + "\n").repeat(100))));
        cases.add(FAILED);

        String summary = Markdown.of(account(cases));

        assertThat(summary.getBytes(UTF_8).length).isLessThan(1 << 20);
        assertThat(summary).contains("NodeFailed", "And 4901 more.");
    }

    private static Account account(List<Case> cases) {
        return new Account("settle apply", Exit.FAILED, Duration.ofMillis(61_500), cases);
    }
}
