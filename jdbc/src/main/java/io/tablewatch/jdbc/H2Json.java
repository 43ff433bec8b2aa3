package io.tablewatch.jdbc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.tablewatch.event.Column;
import io.tablewatch.event.Packer;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;

/** Spells H2's arrays and row values as JSON arrays of their items' text. */
final class H2Json {
    private static final JsonFactory JSON = new JsonFactory();

    private H2Json() {}

    static void read(ResultSet rows, int column, Packer out) throws SQLException {
        if (rows.getString(column) == null) {
            out.nullCell();
            return;
        }
        var text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(rows, column, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.textCell(text.toString());
    }

    private static void write(ResultSet rows, int column, JsonGenerator json) throws SQLException, IOException {
        Column described = ResultColumn.of(rows.getMetaData()).get(column - 1).column();
        if (rows.getString(column) == null) {
            json.writeNull();
        } else if (H2Dialect.isNested(described)) {
            // An array is a result of numbers and items, and a row value one of a single row.
            boolean isArray = described.jdbcType() == Types.ARRAY;
            json.writeStartArray();
            try (ResultSet items =
                    isArray ? rows.getArray(column).getResultSet() : rows.getObject(column, ResultSet.class)) {
                while (items.next()) {
                    for (int i = isArray ? 2 : 1; i <= items.getMetaData().getColumnCount(); i++) {
                        write(items, i, json);
                    }
                }
            }
            json.writeEndArray();
        } else {
            var cell = new Packer();
            new H2Dialect().reader(described).read(rows, column, cell);
            json.writeString(cell.toRow().get(0).text());
        }
    }
}
