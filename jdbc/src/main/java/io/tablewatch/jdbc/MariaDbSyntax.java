package io.tablewatch.jdbc;

import io.tablewatch.event.Column;
import java.util.Optional;

final class MariaDbSyntax extends Syntax {
    MariaDbSyntax() {
        super("");
    }

    /** A parameter has the type that it is bound with; a cast would fix its collation. */
    @Override
    public String typedMark(Column column) {
        return "?";
    }

    /** VARCHARs count towards a row's 64 KB, so only short ones stay so. Instants are kept in UTC. */
    @Override
    ColumnType storable(ColumnType type) {
        return switch (type.kind()) {
            case TEXT -> type.precision() > 255 ? ColumnType.of(ColumnType.Kind.TEXT) : type;
            case BOOLEAN -> ColumnType.of(ColumnType.Kind.INTEGER);
            case INSTANT -> ColumnType.of(ColumnType.Kind.TIMESTAMP);
            case DECIMAL ->
                type.precision() == 0 || type.precision() > 65 || type.scale() > 30
                        ? ColumnType.of(ColumnType.Kind.TEXT)
                        : type;
            default -> type;
        };
    }

    @Override
    String name(ColumnType type) {
        return switch (type.kind()) {
            case TEXT -> (type.precision() == 0 ? "LONGTEXT" : super.name(type)) + " CHARACTER SET utf8mb4";
            case BINARY -> "LONGBLOB";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME(6)";
            default -> super.name(type);
        };
    }

    @Override
    Optional<String> retype(String column, ColumnType type) {
        return Optional.of("MODIFY " + column + " " + name(type));
    }
}
