package io.tablewatch.loader;

import io.tablewatch.event.Column;
import io.tablewatch.event.Value;
import io.tablewatch.jdbc.Columns;
import io.tablewatch.jdbc.TableDefinition;
import io.tablewatch.jdbc.TargetTable;
import io.tablewatch.jdbc.Transaction;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The loader's own tables in the target, and the user's that are known to be ready. Opening them commits. */
final class Books {
    private record Model(String table, List<Column> columns) {}

    private static final List<Column> MADE_COLUMNS = List.of(
            Column.of("TABLE_NAME", "", Types.VARCHAR, 250).withKey(true),
            Column.of("COLUMN_NAME", "", Types.VARCHAR, 250).withKey(true));

    final RowIndex index;
    final Parked parked;
    final TargetTable positions;

    private final String schema;
    /** The columns that a loader has made, in lower case. All others are the user's, and keep their type. */
    private final TargetTable made;

    private final Map<Model, TargetTable> ready = new HashMap<>();

    Books(Transaction transaction, String schema, String loader) throws SQLException {
        this.schema = schema;
        index = new RowIndex(new TableDefinition(transaction, schema, RowIndex.TABLE), transaction);
        parked = new Parked(new TableDefinition(transaction, schema, "TABLEWATCH_PARKED"), loader);
        positions = new TableDefinition(transaction, schema, "TABLEWATCH_LOAD").ensure(Position.COLUMNS);
        made = new TableDefinition(transaction, schema, "TABLEWATCH_COLUMN").ensure(MADE_COLUMNS);
    }

    /** Creates or extends an event's table the first time that its model is seen, which commits the transaction. */
    TargetTable tableOf(Event event, Transaction transaction) throws SQLException {
        var model = new Model(event.table(), event.change().columns());
        TargetTable table = ready.get(model);
        if (table == null) {
            table = prepare(model, transaction);
            ready.put(model, table);
        }
        return table;
    }

    private TargetTable prepare(Model model, Transaction transaction) throws SQLException {
        var definition = new TableDefinition(transaction, schema, model.table());
        definition.requireKey(model.columns());
        if (definition.existing().isEmpty()) {
            index.forget(transaction, model.table());
        }
        Value table = folded(model.table());
        made.upsert(
                transaction,
                model.columns().stream()
                        .filter(column -> Columns.find(definition.existing(), column.name()) < 0)
                        .map(column -> List.of(table, folded(column.name())))
                        .distinct()
                        .toList());
        List<Value> ours = made.select(transaction, 0, List.of(table)).stream()
                .map(row -> row.get(1))
                .toList();
        return definition.ensure(model.columns(), column -> ours.contains(folded(column)));
    }

    private static Value folded(String name) {
        return Value.of(name.toLowerCase(Locale.ROOT));
    }
}
