package io.tablewatch.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.tablewatch.event.Column;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** @param baseName what the column is called in its table, before any alias */
public record ResultColumn(Column column, String baseName) {

    /** The table that the column comes from, if the driver tells. */
    public Optional<TableName> table() {
        return column.table().isEmpty()
                ? Optional.empty()
                : Optional.of(new TableName(column.catalog(), column.schema(), column.table()));
    }

    static List<ResultColumn> of(ResultSetMetaData meta) throws SQLException {
        var columns = new ArrayList<ResultColumn>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            columns.add(of(meta, i, meta.getSchemaName(i), meta.getColumnName(i)));
        }
        return columns;
    }

    static ResultColumn of(ResultSetMetaData meta, int i, @Nullable String schema, @Nullable String baseName)
            throws SQLException {
        var column = new Column(
                requireNonNullElse(meta.getColumnLabel(i), ""),
                requireNonNullElse(meta.getColumnTypeName(i), ""),
                meta.getColumnType(i),
                Math.max(0, meta.getPrecision(i)),
                Math.max(0, meta.getScale(i)),
                meta.isNullable(i),
                meta.isSigned(i),
                meta.isReadOnly(i),
                false,
                requireNonNullElse(meta.getTableName(i), ""),
                requireNonNullElse(schema, ""),
                requireNonNullElse(meta.getCatalogName(i), ""),
                List.of());
        return new ResultColumn(column, requireNonNullElse(baseName, ""));
    }
}
