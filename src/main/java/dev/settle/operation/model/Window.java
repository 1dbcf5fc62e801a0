package dev.settle.operation.model;

import dev.settle.cluster.Doc;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The hours in which work on a node may start. Work that has started is finished. */
public record Window(
        @Doc("The days on which it opens; every day by default.")
        List<Day> days,

        @Doc("When it opens, such as \"22:00\".") String start,

        @Doc("When it closes. A time that is not after the start is on the next day.")
        String end,

        @Doc("Such as Europe/Berlin; UTC by default.") @Nullable
        String timeZone) {

    public enum Day {
        Mon,
        Tue,
        Wed,
        Thu,
        Fri,
        Sat,
        Sun
    }

    /**
     * When the window that is open now opened, or else when the next one will.
     *
     * @throws DateTimeException if a time or the zone is not valid
     */
    public Instant opening(Instant now) {
        ZoneId zone = ZoneId.of(timeZone == null ? "UTC" : timeZone);
        LocalTime opens = LocalTime.parse(start);
        LocalTime closes = LocalTime.parse(end);
        for (LocalDate day = LocalDate.ofInstant(now, zone).minusDays(1); ; day = day.plusDays(1)) {
            LocalDate lastDay = closes.isAfter(opens) ? day : day.plusDays(1);
            boolean chosen = days.isEmpty()
                    || days.contains(Day.values()[day.getDayOfWeek().getValue() - 1]);
            if (chosen && ZonedDateTime.of(lastDay, closes, zone).toInstant().isAfter(now)) {
                return ZonedDateTime.of(day, opens, zone).toInstant();
            }
        }
    }
}
