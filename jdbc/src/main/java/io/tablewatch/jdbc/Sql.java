package io.tablewatch.jdbc;

import io.tablewatch.event.Column;
import io.tablewatch.event.Value;
import java.util.List;

/** A statement and the values bound to its {@code ?} marks. */
public record Sql(String text, List<Parameter> parameters) {

    /** @param column where the value came from, which decides how it is bound */
    public record Parameter(Value value, Column column) {}

    public static Sql of(String text) {
        return new Sql(text, List.of());
    }
}
