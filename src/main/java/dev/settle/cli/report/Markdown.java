package dev.settle.cli.report;

import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Durations;
import dev.settle.text.Prose;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A summary for a job's page or a pull request. The worst comes first, and it stays under GitHub's 1 MiB. */
public final class Markdown {
    private static final int ROWS = 100;
    private static final int CELL = 300;
    private static final int DETAILS = 20;
    private static final int DETAIL_LINES = 50;
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~#$]");

    private Markdown() {}

    public static String of(Account account) {
        StringBuilder text = new StringBuilder("## %s %s%n%nExit code %d after %s.%n"
                .formatted(
                        account.command(),
                        Account.meaning(account.exit()),
                        account.exit().code(),
                        Durations.format(account.took())));
        List<Case> cases = account.cases().stream()
                .sorted(Comparator.comparing(Case::verdict))
                .limit(ROWS)
                .toList();
        if (!cases.isEmpty()) {
            text.append("\n| Result | Name | Reason | Message |\n|---|---|---|---|\n");
        }
        for (Case each : cases) {
            String verdict = each.verdict().name().toLowerCase(Locale.ROOT);
            text.append("| %s | %s | %s | %s |%n"
                    .formatted(
                            each.isBad() ? "**" + verdict + "**" : verdict,
                            inline(each.name()),
                            inline(each.reason()),
                            inline(each.headline())));
        }
        if (account.cases().size() > ROWS) {
            text.append("\nAnd ").append(account.cases().size() - ROWS).append(" more.\n");
        }
        cases.stream()
                .filter(each -> each.message().lines().count() > 1)
                .limit(DETAILS)
                .forEach(each -> text.append("\n### ")
                        .append(inline(each.name()))
                        .append("\n\n")
                        .append(block(each.message())));
        return text.append('\n').toString();
    }

    private static String inline(String text) {
        return MARKUP.matcher(cut(text).replace('\n', ' ')).replaceAll("\\\\$0");
    }

    /** Indented, because nothing in the text can end such a block. */
    private static String block(String text) {
        long more = text.lines().count() - DETAIL_LINES;
        return text.lines()
                        .limit(DETAIL_LINES)
                        .map(line -> "    " + cut(line) + "\n")
                        .collect(Collectors.joining())
                + (more > 0 ? "    and " + more + " more lines\n" : "");
    }

    private static String cut(String text) {
        return Terminal.clean(Prose.head(text, CELL));
    }
}
