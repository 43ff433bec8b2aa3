package io.tablewatch.script;

import io.tablewatch.event.Column;
import io.tablewatch.event.Value;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Values as scripts get them. */
public final class JavaValues {
    private JavaValues() {}

    /** The object that JDBC would give for the column. What is no such object, such as a date of zeros, stays text. */
    public static @Nullable Object of(Value value, Column column) {
        if (value.kind() != Value.Kind.TEXT) {
            return value.isNull() ? null : value.bytes();
        }
        String text = value.text();
        try {
            return switch (column.jdbcType()) {
                case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.DECIMAL, Types.NUMERIC ->
                    exact(text, column);
                case Types.REAL, Types.FLOAT, Types.DOUBLE -> Double.valueOf(text);
                case Types.BOOLEAN, Types.BIT ->
                    text.equals("true") || text.equals("false") ? Boolean.valueOf(text) : text;
                case Types.DATE -> Date.valueOf(LocalDate.parse(text));
                case Types.TIME -> Time.valueOf(LocalTime.parse(text));
                case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
                    text.matches(".*T.*[Z+-].*")
                            ? Timestamp.from(OffsetDateTime.parse(text).toInstant())
                            : Timestamp.valueOf(LocalDateTime.parse(text));
                default -> text;
            };
        } catch (NumberFormatException | DateTimeException e) {
            return text;
        }
    }

    private static Object exact(String text, Column column) {
        var number = new BigDecimal(text);
        int bits = number.unscaledValue().bitLength();
        if (column.jdbcType() == Types.DECIMAL
                || column.jdbcType() == Types.NUMERIC
                || number.scale() != 0
                || bits >= Long.SIZE) {
            return number;
        }
        return column.jdbcType() == Types.BIGINT || bits >= Integer.SIZE
                ? (Object) number.longValue()
                : (Object) number.intValue();
    }
}
