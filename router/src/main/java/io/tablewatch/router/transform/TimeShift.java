package io.tablewatch.router.transform;

import io.tablewatch.config.Settings;
import io.tablewatch.event.Column;
import io.tablewatch.event.Row;
import io.tablewatch.event.Value;
import io.tablewatch.jdbc.ColumnType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds hours to date-times and times of day. Only the date and the hour are touched, so every other digit stays. */
record TimeShift(Settings settings, int hours, Optional<TypeNames> types) implements Transform {
    private static final Logger LOG = LoggerFactory.getLogger(TimeShift.class);
    private static final int HOURS_PER_DAY = 24;

    /** Values that stand for no moment. */
    private static final Pattern TIMELESS = Pattern.compile("|-?infinity|\\d{4}-(00-\\d\\d|\\d\\d-00).*");

    @Override
    public Step bind(Model input) {
        int[] shifted = input.positionsOf(
                part -> types.map(named -> named.cover(part.column())).orElseGet(() -> isDateTime(part.column())));
        if (shifted.length == 0) {
            LOG.warn("The transform {} finds no column to shift in {}.", settings.name(), input.table());
        }
        List<Column> columns = input.columns();
        return new Step(
                settings.name(),
                input,
                Step.Convert.all(Arrays.stream(shifted)
                        .<UnaryOperator<Row>>mapToObj(position ->
                                row -> row.replace(position, value -> shift(value, columns.get(position))))
                        .toList()));
    }

    @Override
    public String definition() {
        return "timeShift " + hours + types.map(TypeNames::names).orElse(Set.of());
    }

    private static boolean isDateTime(Column column) {
        return ColumnType.of(column).kind() == ColumnType.Kind.TIMESTAMP;
    }

    private Value shift(Value value, Column column) {
        if (value.isNull()) {
            return value;
        }
        String text = value.text();
        try {
            return Value.of(shift(text));
        } catch (DateTimeException | NumberFormatException | IndexOutOfBoundsException e) {
            if (TIMELESS.matcher(text).matches()) {
                return value;
            }
            throw settings.failure(
                    TransformKeys.TYPES,
                    "takes in the column " + column.name() + ", where a value is no date-time or time of day.",
                    "Name other types, or convert the column in the SELECT.");
        }
    }

    private String shift(String text) {
        int colon = text.indexOf(':');
        int hour = Integer.parseInt(text, colon - 2, colon, 10);
        int sum = ChronoField.HOUR_OF_DAY.checkValidIntValue(hour == HOURS_PER_DAY ? 0 : hour) + hours;
        var shifted = new StringBuilder(text.length());
        if (colon > 2) {
            int dayStart = colon - "ddThh".length();
            LocalDate date = LocalDate.of(
                    Integer.parseInt(text, 0, dayStart - "-mm-".length(), 10),
                    Integer.parseInt(text, dayStart - 3, dayStart - 1, 10),
                    Integer.parseInt(text, dayStart, dayStart + 2, 10));
            shifted.append(date.plusDays(Math.floorDiv(sum, HOURS_PER_DAY) + hour / HOURS_PER_DAY))
                    .append(text.charAt(colon - 3));
        }
        int newHour = Math.floorMod(sum, HOURS_PER_DAY);
        return shifted.append(newHour / 10)
                .append(newHour % 10)
                .append(text, colon, text.length())
                .toString();
    }
}
