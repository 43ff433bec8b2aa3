package io.tablewatch.jdbc;

import io.tablewatch.config.Failure;
import io.tablewatch.event.Column;
import io.tablewatch.event.Row;
import io.tablewatch.event.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A table that tablewatch writes to. It is created and widened to take a column model, and nothing is ever dropped. */
public final class TargetTable {
    private static final int MAX_IN_LIST = 1_000;

    private final String reference;
    private final List<String> quotedColumns;
    private final List<Column> columns;
    private final boolean isNew;

    /** Every column that the table has, and its quoted name: rows that were written under another model are found by them. */
    private final List<Column> actual;

    private final List<String> quotedActual = new ArrayList<>();

    private TargetTable(String reference, List<Column> model, List<Column> actual, Catalog catalog, boolean isNew)
            throws SQLException {
        this.isNew = isNew;
        this.reference = reference;
        this.actual = actual;
        for (Column column : actual) {
            quotedActual.add(catalog.quoted(column.name()));
        }
        columns = model.stream()
                .map(column -> actual.get(Columns.find(actual, column.name())).withKey(column.key()))
                .toList();
        quotedColumns = columns.stream()
                .map(column -> quotedActual.get(Columns.find(actual, column.name())))
                .toList();
    }

    /**
     * Makes the table take these columns, and commits. Names in one letter case get the database's own. If the table
     * is new, the columns that are marked as keys become its primary key, the rest are nullable, and the model's indexes are created.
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
            for (String index : indexes(table, name, model, catalog, syntax)) {
                transaction.execute(Sql.of(index));
            }
        } else {
            requireKey(name, catalog.primaryKey(found.get()), model);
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
                if (!wider.equals(present)
                        && (!column.key() || syntax.keyName(wider).equals(syntax.name(wider)))) {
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

        return new TargetTable(table, model, actual, catalog, found.isEmpty());
    }

    /** Under a primary key that is only part of the model's, different rows would replace each other. */
    private static void requireKey(String table, List<String> primaryKey, List<Column> model) {
        List<Column> key = model.stream().filter(Column::key).toList();
        if (!primaryKey.isEmpty()
                && primaryKey.size() < key.size()
                && primaryKey.stream().allMatch(name -> Columns.find(key, name) >= 0)) {
            throw Failure.configuration(
                    "The table %s has the primary key %s, but its rows are now identified by %s."
                            .formatted(table, primaryKey, Columns.names(key)),
                    "Change its key; or drop it, and the snapshot that follows fills it again.");
        }
    }

    private static List<String> indexes(String table, String name, List<Column> model, Catalog catalog, Syntax syntax)
            throws SQLException {
        var parts = new LinkedHashMap<String, TreeMap<Integer, String>>();
        for (Column column : model) {
            for (Column.Index index : column.indexes()) {
                String head = (index.unique() ? "CREATE UNIQUE INDEX " : "CREATE INDEX ")
                        + catalog.quoted(catalog.folded(name.replaceAll("\\W", "_") + "_" + index.name()));
                parts.computeIfAbsent(head, unused -> new TreeMap<>())
                        .put(
                                index.position(),
                                newName(column, catalog)
                                        + syntax.indexedPart(column)
                                        + (index.descending() ? " DESC" : ""));
            }
        }
        return parts.entrySet().stream()
                .map(index -> index.getKey() + " ON " + table + " ("
                        + String.join(", ", index.getValue().values()) + ")")
                .toList();
    }

    /** The table, quoted for a statement. */
    public String reference() {
        return reference;
    }

    /** A column of the model, quoted for a statement. */
    public String column(int position) {
        return quotedColumns.get(position);
    }

    /** Whether {@link #ensure} has just created it. */
    public boolean isNew() {
        return isNew;
    }

    /** The model's columns as this table has them. */
    public List<Column> columns() {
        return columns;
    }

    /** Inserts rows that have the model's columns. */
    public void insert(Transaction transaction, List<List<Value>> rows) throws SQLException {
        write(transaction, Syntax.insert(reference, quotedColumns), rows);
    }

    /** The same, replacing rows with the same key. No key may occur twice. */
    public void upsert(Transaction transaction, List<List<Value>> rows) throws SQLException {
        List<String> key = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).key())
                .mapToObj(quotedColumns::get)
                .toList();
        write(transaction, transaction.dialect().syntax().upsert(reference, quotedColumns, key), rows);
    }

    /** Deletes the rows that match any of the examples, which give values by column. NULL matches NULL, and a column that the table lacks is passed over. */
    public void delete(Transaction transaction, List<Map<String, Value>> examples) throws SQLException {
        var statements = new LinkedHashMap<String, List<List<Sql.Parameter>>>();
        var positions = new HashMap<String, Integer>();
        for (Map<String, Value> example : examples) {
            var condition = new StringJoiner(" AND ").setEmptyValue("1 = 0");
            var parameters = new ArrayList<Sql.Parameter>();
            example.forEach((name, value) -> {
                int i = positions.computeIfAbsent(name, unused -> Columns.find(actual, name));
                if (i >= 0) {
                    condition.add(quotedActual.get(i) + (value.isNull() ? " IS NULL" : " = ?"));
                    if (!value.isNull()) {
                        parameters.add(new Sql.Parameter(value, actual.get(i)));
                    }
                }
            });
            statements
                    .computeIfAbsent("DELETE FROM " + reference + " WHERE " + condition, unused -> new ArrayList<>())
                    .add(parameters);
        }
        for (var statement : statements.entrySet()) {
            transaction.executeBatch(statement.getKey(), statement.getValue());
        }
    }

    /** The model's columns of the rows whose column at this position has one of the values. */
    public List<Row> select(Transaction transaction, int position, Collection<Value> values) throws SQLException {
        List<Sql.Parameter> all = values.stream()
                .map(value -> new Sql.Parameter(value, columns.get(position)))
                .toList();
        var rows = new ArrayList<Row>();
        for (int from = 0; from < all.size(); from += MAX_IN_LIST) {
            List<Sql.Parameter> some = all.subList(from, Math.min(all.size(), from + MAX_IN_LIST));
            String marks = String.join(", ", Collections.nCopies(some.size(), "?"));
            rows.addAll(transaction
                    .fetch(new Sql(selectAll() + " WHERE " + column(position) + " IN (" + marks + ")", some), 0)
                    .rows());
        }
        return rows;
    }

    public String selectAll() {
        return "SELECT " + String.join(", ", quotedColumns) + " FROM " + reference;
    }

    private void write(Transaction transaction, String statement, List<List<Value>> rows) throws SQLException {
        transaction.executeBatch(
                statement,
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
            ColumnType type = syntax.storable(ColumnType.of(column));
            definitions.add(name + " " + (column.key() ? syntax.keyName(type) + " NOT NULL" : syntax.name(type)));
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
