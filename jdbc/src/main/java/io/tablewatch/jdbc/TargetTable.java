package io.tablewatch.jdbc;

import io.tablewatch.event.Column;
import io.tablewatch.event.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A table that tablewatch writes to. It is created and widened to take a column model, and nothing is ever dropped. */
public final class TargetTable {
    private final String reference;
    private final List<String> quotedColumns;
    private final List<Column> columns;

    private TargetTable(String reference, List<String> quotedColumns, List<Column> columns) {
        this.reference = reference;
        this.quotedColumns = quotedColumns;
        this.columns = columns;
    }

    /**
     * Makes the table take these columns, and commits. Names in one letter case get the database's own. If the table
     * is new, the columns that are marked as keys become its primary key, and the rest are nullable.
     *
     * @param schema empty for the connection's own
     */
    public static TargetTable ensure(Transaction transaction, String schema, String name, List<Column> model)
            throws SQLException {
        Catalog catalog = transaction.catalog();
        Syntax syntax = transaction.dialect().syntax();
        Optional<TableName> found = catalog.find(Optional.of(schema).filter(given -> !given.isEmpty()), name);
        String table =
                catalog.quoted(found.isPresent() ? found.get() : new TableName("", schema, catalog.folded(name)));
        if (found.isEmpty()) {
            transaction.execute(Sql.of(creation(table, model, catalog, syntax)));
        }
        List<Column> existing = describe(transaction, table);
        var changes = new ArrayList<String>();
        for (Column column : model) {
            ColumnType wanted = syntax.storable(ColumnType.of(column));
            int position = Columns.find(existing, column.name());
            if (position < 0) {
                changes.add("ADD " + newName(column, catalog) + " " + syntax.name(wanted));
            } else {
                ColumnType present = syntax.storable(ColumnType.of(existing.get(position)));
                ColumnType wider = syntax.storable(present.widenedFor(wanted));
                if (!wider.equals(present)) {
                    syntax.retype(catalog.quoted(existing.get(position).name()), wider)
                            .ifPresent(changes::add);
                }
            }
        }
        for (String change : changes) {
            transaction.execute(Sql.of("ALTER TABLE " + table + " " + change));
        }
        List<Column> actual = changes.isEmpty() ? existing : describe(transaction, table);
        transaction.commit();

        List<Column> columns = model.stream()
                .map(column -> actual.get(Columns.find(actual, column.name())))
                .toList();
        var quoted = new ArrayList<String>();
        for (Column column : columns) {
            quoted.add(catalog.quoted(column.name()));
        }
        return new TargetTable(table, quoted, columns);
    }

    /** The table, quoted for a statement. */
    public String reference() {
        return reference;
    }

    /** A column of the model, quoted for a statement. */
    public String column(int position) {
        return quotedColumns.get(position);
    }

    /** Inserts rows that have the model's columns. */
    public void insert(Transaction transaction, List<List<Value>> rows) throws SQLException {
        transaction.executeBatch(
                "INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                reference,
                                String.join(", ", quotedColumns),
                                String.join(", ", Collections.nCopies(columns.size(), "?"))),
                rows.stream()
                        .map(row -> IntStream.range(0, row.size())
                                .mapToObj(i -> new Sql.Parameter(row.get(i), columns.get(i)))
                                .toList())
                        .toList());
    }

    private static String creation(String table, List<Column> model, Catalog catalog, Syntax syntax)
            throws SQLException {
        var definitions = new ArrayList<String>();
        var key = new ArrayList<String>();
        for (Column column : model) {
            String name = newName(column, catalog);
            definitions.add(name + " " + syntax.name(syntax.storable(ColumnType.of(column)))
                    + (column.key() ? " NOT NULL" : ""));
            if (column.key()) {
                key.add(name);
            }
        }
        if (!key.isEmpty()) {
            definitions.add("PRIMARY KEY (" + String.join(", ", key) + ")");
        }
        return "CREATE TABLE " + table + " (" + String.join(", ", definitions) + ")";
    }

    private static String newName(Column column, Catalog catalog) throws SQLException {
        return catalog.quoted(
                column.name().matches("[A-Z0-9_]+|[a-z0-9_]+") ? catalog.folded(column.name()) : column.name());
    }

    private static List<Column> describe(Transaction transaction, String table) throws SQLException {
        return transaction
                .fetch(Sql.of("SELECT * FROM " + table + " WHERE 1 = 0"), 0)
                .model();
    }
}
