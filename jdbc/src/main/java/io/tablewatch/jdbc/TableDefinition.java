package io.tablewatch.jdbc;

import io.tablewatch.config.Failure;
import io.tablewatch.event.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The DDL of a table that tablewatch writes to. It is created and widened, and nothing is ever dropped. */
public final class TableDefinition {
    private final Transaction transaction;
    private final Catalog catalog;
    private final Syntax syntax;
    private final String name;
    private final Optional<TableName> found;
    private final String reference;
    private final List<Column> existing;

    /**
     * Looks the table up. Names in one letter case get the database's own.
     *
     * @param schema empty for the connection's own
     */
    public TableDefinition(Transaction transaction, String schema, String name) throws SQLException {
        this.transaction = transaction;
        this.name = name;
        catalog = transaction.catalog();
        syntax = transaction.dialect().syntax();
        found = catalog.find(Optional.of(schema).filter(given -> !given.isEmpty()), name);
        reference = catalog.quoted(found.isPresent() ? found.get() : new TableName("", schema, catalog.folded(name)));
        existing = found.isPresent() ? describe() : List.of();
    }

    /** The columns that it had when it was looked up; none if it was not there. */
    public List<Column> existing() {
        return existing;
    }

    /** @throws Failure unless the table would let a row be replaced by the model's key */
    public void requireKey(List<Column> model) throws SQLException {
        List<Column> key = model.stream().filter(Column::key).toList();
        if (found.isPresent()
                && !key.isEmpty()
                && catalog.uniqueKeys(found.get()).stream()
                        .noneMatch(unique -> unique.size() == key.size()
                                && unique.stream().allMatch(column -> Columns.find(key, column) >= 0))) {
            throw Failure.configuration(
                    "The table %s has no primary key or unique index on %s, by which its rows are identified."
                            .formatted(name, Columns.names(key)),
                    "Give it that key; or drop it, and a snapshot fills it again.");
        }
    }

    /** As {@link #ensure(List, Predicate)}, for a table that is all ours. */
    public TargetTable ensure(List<Column> model) throws SQLException {
        return ensure(model, column -> true);
    }

    /**
     * Makes the table take these columns, and commits. If it is new, the columns that are marked as keys become its primary
     * key, the rest are nullable, and the model's indexes are created.
     *
     * @param isOurs accepts the names of the columns that may be widened, and emptied once the model lacks them
     */
    public TargetTable ensure(List<Column> model, Predicate<String> isOurs) throws SQLException {
        List<String> statements = found.isEmpty() ? creation(model) : changes(model, isOurs);
        for (String statement : statements) {
            transaction.execute(Sql.of(statement));
        }
        var table = new TargetTable(reference, model, statements.isEmpty() ? existing : describe(), isOurs, catalog);
        transaction.commit();
        return table;
    }

    private List<String> creation(List<Column> model) throws SQLException {
        var definitions = new StringJoiner(", ", "CREATE TABLE " + reference + " (", ")");
        var key = new StringJoiner(", ", "PRIMARY KEY (", ")");
        for (Column column : model) {
            ColumnType type = syntax.storable(ColumnType.of(column));
            definitions.add(
                    newName(column) + " " + (column.key() ? syntax.keyName(type) + " NOT NULL" : syntax.name(type)));
            if (column.key()) {
                key.add(newName(column));
            }
        }
        if (model.stream().anyMatch(Column::key)) {
            definitions.add(key.toString());
        }
        return Stream.concat(Stream.of(definitions.toString()), indexes(model)).toList();
    }

    private Stream<String> indexes(List<Column> model) throws SQLException {
        var parts = new LinkedHashMap<String, TreeMap<Integer, String>>();
        for (Column column : model) {
            for (Column.Index index : column.indexes()) {
                String head = (index.unique() ? "CREATE UNIQUE INDEX " : "CREATE INDEX ")
                        + catalog.quoted(catalog.folded(name.replaceAll("\\W", "_") + "_" + index.name()));
                parts.computeIfAbsent(head, unused -> new TreeMap<>())
                        .put(
                                index.position(),
                                newName(column) + syntax.indexedPart(column) + (index.descending() ? " DESC" : ""));
            }
        }
        return parts.entrySet().stream()
                .map(index -> index.getKey() + " ON " + reference + " ("
                        + String.join(", ", index.getValue().values()) + ")");
    }

    private List<String> changes(List<Column> model, Predicate<String> isOurs) throws SQLException {
        var changes = new ArrayList<String>();
        for (Column column : model) {
            ColumnType wanted = syntax.storable(ColumnType.of(column));
            int position = Columns.find(existing, column.name());
            if (position < 0) {
                changes.add("ADD " + newName(column) + " " + syntax.name(wanted));
            } else if (isOurs.test(column.name())) {
                ColumnType present = syntax.storable(ColumnType.of(existing.get(position)));
                ColumnType wider = syntax.storable(present.widenedFor(wanted));
                if (!wider.equals(present)
                        && (!column.key() || syntax.keyName(wider).equals(syntax.name(wider)))) {
                    syntax.retype(catalog.quoted(existing.get(position).name()), wider)
                            .ifPresent(changes::add);
                }
            }
        }
        return changes.stream()
                .map(change -> "ALTER TABLE " + reference + " " + change)
                .toList();
    }

    private String newName(Column column) throws SQLException {
        return catalog.quoted(
                column.name().matches("[A-Z0-9_]+|[a-z0-9_]+") ? catalog.folded(column.name()) : column.name());
    }

    private List<Column> describe() throws SQLException {
        return transaction
                .fetch(Sql.of("SELECT * FROM " + reference + " WHERE 1 = 0"), 0)
                .model();
    }
}
