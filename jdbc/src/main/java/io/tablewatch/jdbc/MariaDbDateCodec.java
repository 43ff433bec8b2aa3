package io.tablewatch.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;

/** A plug-in for MariaDB's driver that reads a DATE such as 2020-05-00, which all its own getters refuse. */
public final class MariaDbDateCodec implements Codec<MariaDbDateCodec.AnyDate> {
    /** What to ask {@code getObject} for. */
    public record AnyDate(String text) {}

    /**
     * For each {@code getObject}, the driver asks its thirty codecs in turn, which took a third of a scan. The order is
     * the connection's own, and changes no result.
     */
    static void askDateCodecsFirst(Connection connection) throws SQLException {
        Set<String> dates = Set.of(LocalDate.class.getName(), LocalDateTime.class.getName());
        Codec<?>[] codecs = connection
                .unwrap(org.mariadb.jdbc.Connection.class)
                .getContext()
                .getConf()
                .codecs();
        Arrays.sort(codecs, Comparator.comparing(codec -> !dates.contains(codec.className())));
    }

    @Override
    public String className() {
        return AnyDate.class.getName();
    }

    @Override
    public boolean canDecode(ColumnDecoder column, Class<?> type) {
        return type == AnyDate.class;
    }

    @Override
    public AnyDate decodeText(
            ReadableByteBuf row, MutableInt length, ColumnDecoder column, Calendar zone, Context context) {
        return new AnyDate(row.readAscii(length.get()));
    }

    /** The year in two bytes, the month and the day; or nothing, if all are zero. */
    @Override
    public AnyDate decodeBinary(
            ReadableByteBuf row, MutableInt length, ColumnDecoder column, Calendar zone, Context context) {
        byte[] date = Arrays.copyOf(row.readBytes(length.get()), 4);
        int year = (date[0] & 0xFF) | (date[1] << 8);
        return new AnyDate(String.format(Locale.ROOT, "%04d-%02d-%02d", year, date[2], date[3]));
    }

    @Override
    public boolean canEncode(Object value) {
        return false;
    }

    @Override
    public void encodeText(Writer out, Context context, AnyDate value, Calendar zone, Long length) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public void encodeBinary(Writer out, Context context, AnyDate value, Calendar zone, Long length)
            throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public int getApproximateTextProtocolLength(AnyDate value, Long length) {
        return value.text().length();
    }

    @Override
    public int getBinaryEncodeType() {
        return DataType.DATE.get();
    }
}
