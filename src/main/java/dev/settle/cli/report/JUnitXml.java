package dev.settle.cli.report;

import dev.settle.cli.print.Terminal;
import dev.settle.cli.report.Case.Verdict;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** One test suite, in the form that Jenkins, GitLab and GitHub's actions read. */
public final class JUnitXml {
    private static final Pattern NOT_XML = Pattern.compile("[\\p{Cs}\\uFFFE\\uFFFF]");

    private final XMLStreamWriter xml;

    private JUnitXml(XMLStreamWriter xml) {
        this.xml = xml;
    }

    public static String of(Account account) {
        StringWriter text = new StringWriter();
        try {
            new JUnitXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text)).write(account);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private void write(Account account) throws XMLStreamException {
        String seconds = BigDecimal.valueOf(account.took().toMillis(), 3).toPlainString();
        xml.writeStartDocument("UTF-8", "1.0");
        open(0, "testsuites");
        open(
                1,
                "testsuite",
                "name",
                account.command(),
                "tests",
                account.cases().size(),
                "failures",
                account.count(Verdict.FAILED),
                "errors",
                account.count(Verdict.UNFINISHED),
                "skipped",
                account.count(Verdict.SKIPPED),
                "time",
                seconds);
        for (Case each : account.cases()) {
            open(2, "testcase", "classname", each.group(), "name", each.name());
            if (account.cases().size() == 1) {
                xml.writeAttribute("time", seconds);
            }
            writeVerdict(each);
            close(2);
        }
        close(1);
        close(0);
        xml.close();
    }

    private void writeVerdict(Case each) throws XMLStreamException {
        switch (each.verdict()) {
            case FAILED -> open(3, "failure", "type", each.reason(), "message", each.headline());
            case UNFINISHED -> open(3, "error", "type", each.reason(), "message", each.headline());
            case SKIPPED -> open(3, "skipped", "message", each.headline());
            case PASSED -> open(3, "system-out");
        }
        xml.writeCharacters(allowed(each.message()));
        xml.writeEndElement();
    }

    private void open(int depth, String element, Object... attributes) throws XMLStreamException {
        indent(depth);
        xml.writeStartElement(element);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i].toString(), allowed(attributes[i + 1].toString()));
        }
    }

    private void close(int depth) throws XMLStreamException {
        indent(depth);
        xml.writeEndElement();
    }

    private void indent(int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
    }

    /** XML cannot hold these even escaped, and logs are full of them. */
    private static String allowed(String text) {
        return NOT_XML.matcher(Terminal.clean(text)).replaceAll("?");
    }
}
