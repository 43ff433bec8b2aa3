package io.tablewatch.detector;

import io.tablewatch.jdbc.Catalog;
import io.tablewatch.jdbc.ResultColumn;
import io.tablewatch.jdbc.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the driver says of the tables behind a result. */
final class Origins {
    private Origins() {}

    /** The labels of the primary key, if the result draws on one table and has the whole key. */
    static List<String> primaryKey(Catalog catalog, List<ResultColumn> result, Optional<TableName> named)
            throws SQLException {
        Optional<TableName> table = named.or(() -> onlyTable(result));
        if (table.isEmpty()) {
            return List.of();
        }
        List<String> key = catalog.primaryKey(table.get());
        List<String> labels = key.stream()
                .flatMap(name -> result.stream()
                        .filter(column -> column.baseName().equals(name)
                                && (named.isPresent() || column.table().isPresent()))
                        .limit(1))
                .map(column -> column.column().name())
                .toList();
        return labels.size() == key.size() ? labels : List.of();
    }

    static Optional<TableName> onlyTable(List<ResultColumn> result) {
        return tables(result).findFirst().filter(unused -> tables(result).count() == 1);
    }

    static Stream<TableName> tables(List<ResultColumn> result) {
        return result.stream().flatMap(column -> column.table().stream()).distinct();
    }
}
