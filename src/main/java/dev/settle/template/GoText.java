package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Go escapes and prints things. */
final class GoText {
    private static final String LETTERS = "abfnrtv\\\"";
    private static final String MEANINGS = "\007\b\f\n\r\t\013\\\"";
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(?:([abfnrtv\\\\\"])|x(\\p{XDigit}{2})|([0-3][0-7]{2})|(u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}))?");
    private static final HexFormat HEX = HexFormat.of();
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendLiteral(" +0000 UTC")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private GoText() {}

    /** The value of what stands between a string's double quotes. */
    static String unescape(String text) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int end = 0;
        for (Matcher escape = ESCAPE.matcher(text); escape.find(); end = escape.end()) {
            out.writeBytes(text.substring(end, escape.start()).getBytes(StandardCharsets.UTF_8));
            if (escape.group(1) != null) {
                out.write(MEANINGS.charAt(LETTERS.indexOf(escape.group(1))));
            } else if (escape.group(2) != null) {
                out.write(Integer.parseInt(escape.group(2), 16));
            } else if (escape.group(3) != null) {
                out.write(Integer.parseInt(escape.group(3), 8));
            } else if (escape.group(4) != null) {
                int character = Integer.parseInt(escape.group(4).substring(1), 16);
                out.writeBytes(Character.toString(character).getBytes(StandardCharsets.UTF_8));
            } else {
                throw new Fault("this string has an unknown escape");
            }
        }
        return out.toString(StandardCharsets.UTF_8) + text.substring(end);
    }

    static String quote(String text) {
        return '"' + escaping(text, GoText::quoted) + '"';
    }

    private static String quoted(int c) {
        if (MEANINGS.indexOf(c) >= 0) {
            return "\\" + LETTERS.charAt(MEANINGS.indexOf(c));
        } else if (isPrintable(c)) {
            return Character.toString(c);
        } else if (c < 0x80) {
            return "\\x" + HEX.toHexDigits((byte) c);
        }
        return c < 0x10000 ? "\\u" + HEX.toHexDigits((char) c) : "\\U" + HEX.toHexDigits(c);
    }

    static String html(String text) {
        return escaping(text, c -> switch (c) {
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '&' -> "&amp;";
            case '"', '\'' -> "&#" + c + ";";
            case 0 -> Character.toString(0xFFFD);
            default -> Character.toString(c);
        });
    }

    static String js(String text) {
        return escaping(text, c -> {
            if ("\\'\"".indexOf(c) >= 0) {
                return "\\" + (char) c;
            }
            boolean plain = isPrintable(c) && "<>&=".indexOf(c) < 0;
            return plain ? Character.toString(c) : String.format(Locale.ROOT, "\\u%04X", c);
        });
    }

    static String urlQuery(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8)
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    /** Go also escapes what would be unsafe in HTML. */
    static String json(JsonNode value) {
        return escaping(
                value.toString(),
                c -> "<>&".indexOf(c) >= 0 || c == 0x2028 || c == 0x2029
                        ? "\\u" + HEX.toHexDigits((char) c)
                        : Character.toString(c));
    }

    static String time(Instant time) {
        return TIME.format(time);
    }

    static String decimal(double number) {
        BigDecimal exact = BigDecimal.valueOf(number).stripTrailingZeros();
        int exponent = exact.precision() - exact.scale() - 1;
        return exponent >= -4 && exponent < 6
                ? exact.toPlainString()
                : exact.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static boolean isPrintable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED -> false;
            default -> c == ' ' || !Character.isSpaceChar(c);
        };
    }

    private static String escaping(String text, IntFunction<String> escape) {
        StringBuilder out = new StringBuilder();
        text.codePoints().forEach(c -> Budget.append(out, escape.apply(c)));
        return out.toString();
    }
}
