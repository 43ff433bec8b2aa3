package io.tablewatch.jdbc;

import io.tablewatch.event.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** MariaDB and MySQL, through the driver of either. */
final class MariaDbDialect extends Dialect {
    private static final String MYSQL = "jdbc:mysql:";

    /** MariaDB's driver is shipped, and serves MySQL too unless MySQL's own is there. */
    @Override
    String url(String configured) {
        return configured.startsWith(MYSQL) && !Drivers.accept(configured)
                ? "jdbc:mariadb:" + configured.substring(MYSQL.length())
                : configured;
    }

    @Override
    Map<String, String> driverProperties(String url, boolean readOnly) {
        return Map.of(
                // The text protocol rounds a FLOAT to six digits.
                "useServerPrepStmts", "true",
                "cachePrepStmts", "false",
                // As a boolean, a TINYINT(1) would hide a change from 1 to 2.
                "tinyInt1isBit", "false",
                "transformedBitIsBoolean", "false",
                "yearIsDateType", "false",
                "zeroDateTimeBehavior", "CONVERT_TO_NULL",
                "preserveInstants", "false",
                "allowLocalInfile", "false");
    }

    /** A server's own {@code sql_select_limit} would cut a result short without an error. */
    @Override
    Optional<String> sessionSetup() {
        return Optional.of(
                "SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, net_write_timeout = 600");
    }

    @Override
    Optional<String> beginReadOnly() {
        return Optional.of("START TRANSACTION READ ONLY");
    }

    @Override
    Optional<Isolation> isolation(boolean severalStatements) {
        return Optional.of(Isolation.REPEATABLE_READ);
    }

    @Override
    boolean readsSnapshot(Isolation level) {
        return level != Isolation.READ_UNCOMMITTED;
    }

    @Override
    boolean alwaysPrepares() {
        return true;
    }

    @Override
    int fetchSize(Connection connection, int rows) throws SQLException {
        return connection.getMetaData().getDriverName().startsWith("MySQL") ? Integer.MIN_VALUE : rows;
    }

    @Override
    CellReader reader(Column column) {
        return switch (column.type()) {
            case "DATETIME" -> (rows, i, out) -> out.textCell(dateTime(rows, i, ""));
            case "TIMESTAMP" -> (rows, i, out) -> out.textCell(dateTime(rows, i, "Z"));
            case "TIME" -> Cells.of(ResultSet::getString, MariaDbDialect::withoutTrailingZeros);
            case "DATE" -> (rows, i, out) -> out.textCell(date(rows, i));
            case "YEAR", "DECIMAL" -> Cells.TEXT;
            case "BIT" -> Cells.of(ResultSet::getBytes, bits -> new BigInteger(1, bits).toString());
            default -> super.reader(column);
        };
    }

    @Override
    void bindText(PreparedStatement statement, int index, String text, Column column) throws SQLException {
        switch (column.type()) {
            case "BIT" -> statement.setBigDecimal(index, new BigDecimal(text));
            case "TIMESTAMP" -> super.bindText(statement, index, text.replace("Z", ""), column);
            default -> super.bindText(statement, index, text, column);
        }
    }

    @Override
    Trouble classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1146 -> Trouble.MISSING_TABLE;
            case 1142 -> Trouble.MISSING_OR_FORBIDDEN;
            case 1044, 1143, 1227 -> Trouble.FORBIDDEN;
            case 1049, 1046 -> Trouble.NO_SUCH_DATABASE;
            case 1052, 1109 -> Trouble.BAD_STATEMENT;
            default -> super.classify(error);
        };
    }

    private static @Nullable String date(ResultSet rows, int column) throws SQLException {
        try {
            return rows.getString(column);
        } catch (SQLException notInTheCalendar) {
            return rows.getObject(column, MariaDbDateCodec.AnyDate.class).text();
        }
    }

    /** {@code getString} would move a time that the JVM's zone skips, so it serves only for dates with a zero in them. */
    private static @Nullable String dateTime(ResultSet rows, int column, String zone) throws SQLException {
        try {
            LocalDateTime time = rows.getObject(column, LocalDateTime.class);
            if (time != null) {
                return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) + zone;
            }
        } catch (SQLException | DateTimeException notInTheCalendar) {
            // Such as 2020-00-00; if the row itself is unreadable, the next call fails too.
        }
        String text = rows.getString(column);
        return text == null ? null : withoutTrailingZeros(text).replace(' ', 'T');
    }

    private static String withoutTrailingZeros(String time) {
        return time.indexOf('.') < 0 ? time : time.replaceFirst("\\.?0*$", "");
    }
}
