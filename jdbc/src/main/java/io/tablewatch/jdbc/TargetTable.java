package io.tablewatch.jdbc;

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
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads and writes the rows of a table that a {@link TableDefinition} has made ready for a column model. */
public final class TargetTable {
    private static final int MAX_IN_LIST = 1_000;
    private static final String SEVERAL_ROWS = "21000";

    /**
     * Rows with these values, by column. NULL matches NULL, and a column that the table lacks is passed over.
     *
     * @param copies how many of them; 0 for all
     */
    public record Example(Map<String, Value> values, int copies) {}

    private final String reference;
    private final List<Column> columns;
    private final List<String> quotedColumns;
    /** Every column that the table has, and its quoted name: rows that were written under another model are found by them. */
    private final List<Column> actual;

    private final List<String> quotedActual = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    /** The model's columns, then those of ours that it no longer has. */
    private final List<Column> replaced;

    TargetTable(String reference, List<Column> model, List<Column> actual, Predicate<String> isOurs, Catalog catalog)
            throws SQLException {
        this.reference = reference;
        this.actual = actual;
        for (Column column : actual) {
            quotedActual.add(catalog.quoted(column.name()));
        }
        columns = model.stream()
                .map(column -> actual.get(Columns.find(actual, column.name())).withKey(column.key()))
                .toList();
        quotedColumns = quoted(columns);
        replaced = Stream.concat(
                        columns.stream(),
                        actual.stream()
                                .filter(column ->
                                        isOurs.test(column.name()) && Columns.find(columns, column.name()) < 0))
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

    /** The model's columns as this table has them. */
    public List<Column> columns() {
        return columns;
    }

    /** Inserts rows that have the model's columns. */
    public void insert(Transaction transaction, List<List<Value>> rows) throws SQLException {
        transaction.executeBatch(Syntax.insert(reference, quotedColumns), parameters(rows, columns));
    }

    /** The same, replacing rows with the same key. No key may occur twice. */
    public void upsert(Transaction transaction, List<List<Value>> rows) throws SQLException {
        List<String> key = quoted(columns.stream().filter(Column::key).toList());
        try {
            transaction.executeBatch(
                    transaction.dialect().syntax().upsert(reference, quoted(replaced), key),
                    parameters(rows, replaced));
        } catch (SQLException e) {
            throw SEVERAL_ROWS.equals(e.getSQLState())
                    ? new SQLException("Another row has the same value in a unique index", "23505", e)
                    : e;
        }
    }

    public void delete(Transaction transaction, List<Example> examples) throws SQLException {
        var statements = new LinkedHashMap<String, List<List<Sql.Parameter>>>();
        for (Example example : examples) {
            Sql condition = condition(example);
            String statement = example.copies() == 0
                    ? "DELETE FROM " + reference + " WHERE " + condition.text()
                    : transaction.dialect().syntax().deleteSome(reference, condition.text(), example.copies());
            statements.computeIfAbsent(statement, unused -> new ArrayList<>()).add(condition.parameters());
        }
        for (var statement : statements.entrySet()) {
            transaction.executeBatch(statement.getKey(), statement.getValue());
        }
    }

    /** The model's columns of one such row. */
    public Optional<Row> find(Transaction transaction, Example example) throws SQLException {
        Sql condition = condition(example);
        return transaction
                .fetch(new Sql(selectAll() + " WHERE " + condition.text(), condition.parameters()), 1)
                .rows()
                .stream()
                .findFirst();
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

    private Sql condition(Example example) {
        var condition = new StringJoiner(" AND ").setEmptyValue("1 = 0");
        var parameters = new ArrayList<Sql.Parameter>();
        example.values().forEach((name, value) -> {
            int i = positionOf(name);
            if (i >= 0) {
                condition.add(quotedActual.get(i) + (value.isNull() ? " IS NULL" : " = ?"));
                if (!value.isNull()) {
                    parameters.add(new Sql.Parameter(value, actual.get(i)));
                }
            }
        });
        return new Sql(condition.toString(), parameters);
    }

    /** Columns past the end of a row get NULL. */
    private static List<List<Sql.Parameter>> parameters(List<List<Value>> rows, List<Column> columns)
            throws SQLException {
        List<ColumnType> types = columns.stream().map(ColumnType::of).toList();
        var all = new ArrayList<List<Sql.Parameter>>(rows.size());
        for (List<Value> row : rows) {
            var parameters = new ArrayList<Sql.Parameter>(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                Value value = i < row.size() ? row.get(i) : Value.NULL;
                if (types.get(i).rounds(value)) {
                    throw new SQLException(
                            "A value has more decimals than the column "
                                    + columns.get(i).name() + " keeps",
                            "22003");
                }
                parameters.add(new Sql.Parameter(value, columns.get(i)));
            }
            all.add(parameters);
        }
        return all;
    }

    private List<String> quoted(List<Column> some) {
        return some.stream()
                .map(column -> quotedActual.get(positionOf(column.name())))
                .toList();
    }

    private int positionOf(String name) {
        return positions.computeIfAbsent(name, unused -> Columns.find(actual, name));
    }
}
