package io.tablewatch.jdbc;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The readers that rest on JDBC alone. */
final class Cells {
    static final CellReader TEXT = (rows, column, out) -> out.textCell(rows.getString(column));
    static final CellReader BINARY = (rows, column, out) -> out.binaryCell(rows.getBytes(column));
    static final CellReader DECIMAL = of(ResultSet::getBigDecimal, BigDecimal::toPlainString);
    static final CellReader DOUBLE = of(ResultSet::getDouble, Cells::plain);
    static final CellReader FLOAT = of(ResultSet::getFloat, Cells::plain);
    static final CellReader BOOLEAN = of(ResultSet::getBoolean, String::valueOf);

    @FunctionalInterface
    interface Getter<T> {
        @Nullable
        T get(ResultSet rows, int column) throws SQLException;
    }

    private Cells() {}

    static <T> CellReader of(Getter<T> getter, Function<T, String> spelling) {
        return (rows, column, out) -> {
            T value = getter.get(rows, column);
            out.textCell(value == null || rows.wasNull() ? null : spelling.apply(value));
        };
    }

    /** Reads a {@code java.time} value, which JDBC 4.2 hands over without applying the JVM's zone. */
    static <T extends TemporalAccessor> CellReader temporal(Class<T> type, DateTimeFormatter format) {
        return of((rows, column) -> rows.getObject(column, type), format::format);
    }

    /** The fewest digits that identify the number, without an exponent. {@code toString} varies between JDKs. */
    static String plain(double number) {
        return withoutExponent(NumberOutput.toString(number, true));
    }

    static String plain(float number) {
        return withoutExponent(NumberOutput.toString(number, true));
    }

    static String withoutExponent(String number) {
        if (number.indexOf('E') >= 0 || number.indexOf('e') >= 0) {
            return new BigDecimal(number).stripTrailingZeros().toPlainString();
        }
        return number.endsWith(".0") ? number.substring(0, number.length() - 2) : number;
    }
}
