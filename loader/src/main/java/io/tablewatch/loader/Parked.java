package io.tablewatch.loader;

import io.tablewatch.event.Column;
import io.tablewatch.event.Row;
import io.tablewatch.event.Value;
import io.tablewatch.jdbc.Sql;
import io.tablewatch.jdbc.TableDefinition;
import io.tablewatch.jdbc.TargetTable;
import io.tablewatch.jdbc.Transaction;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The table {@code TABLEWATCH_PARKED}: messages that the target has refused, and later ones of their groups, in order. */
final class Parked {
    private static final int LOADER = 0;
    private static final int STAMP = 1;
    private static final int GROUP = 2;
    private static final int FEED = 3;
    private static final int PAGE = 200;
    private static final List<Column> COLUMNS = List.of(
            Column.of("LOADER", "", Types.VARCHAR, 250).withKey(true),
            Column.of("STAMP", "", Types.BIGINT, 0).withKey(true),
            Ids.column("GROUP_ID"),
            Ids.column("FEED"),
            Column.of("SNAPSHOT_START", "", Types.BIGINT, 0),
            Column.of("SINCE_MILLIS", "", Types.BIGINT, 0),
            Column.of("MESSAGE", "", Types.BLOB, 0),
            Column.of("REASON", "", Types.CLOB, 0));

    record Entry(Step step, Instant since) {}

    private final TargetTable table;
    private final String loader;

    Parked(TableDefinition definition, String loader) throws SQLException {
        this.table = definition.ensure(COLUMNS);
        this.loader = loader;
    }

    /** The groups that have a message here. */
    Set<Value> groups(Transaction transaction) throws SQLException {
        return transaction
                .fetch(ofLoader("SELECT " + table.column(GROUP) + " FROM " + table.reference(), ""), 0)
                .rows()
                .stream()
                .map(row -> row.get(0))
                .collect(Collectors.toSet());
    }

    /** The next few after this stamp. */
    List<Entry> after(Transaction transaction, long stamp) throws SQLException {
        Sql select = ofLoader(
                table.selectAll(), " AND " + table.column(STAMP) + " > " + stamp + " ORDER BY " + table.column(STAMP));
        return transaction.fetch(select, PAGE).rows().stream()
                .map(Row::values)
                .map(values -> new Entry(
                        new Step(Event.unpack(values.get(6).bytes()), number(values.get(STAMP)), number(values.get(4))),
                        Instant.ofEpochMilli(number(values.get(5)))))
                .toList();
    }

    void add(Transaction transaction, Step step, String reason) throws SQLException {
        table.insert(
                transaction,
                List.of(List.of(
                        Value.of(loader),
                        value(step.stamp()),
                        step.event().group(),
                        step.feed(),
                        value(step.snapshotStart()),
                        value(System.currentTimeMillis()),
                        Value.binary(step.event().pack()),
                        Value.of(step.event()
                                + step.event()
                                        .change()
                                        .ident()
                                        .map(ident -> " [" + ident + "]")
                                        .orElse("") + ": " + reason))));
    }

    void remove(Transaction transaction, Step step) throws SQLException {
        transaction.execute(
                ofLoader("DELETE FROM " + table.reference(), " AND " + table.column(STAMP) + " = " + step.stamp()));
    }

    /** A snapshot has said all that there is to say of its watch, so older messages would only bring stale rows back. */
    void removeBefore(Transaction transaction, Step snapshotEnd) throws SQLException {
        String condition = " AND %s = '%s' AND %s < %s"
                .formatted(
                        table.column(FEED),
                        snapshotEnd.feed().text(),
                        table.column(STAMP),
                        snapshotEnd.snapshotStart());
        transaction.execute(ofLoader("DELETE FROM " + table.reference(), condition));
    }

    private Sql ofLoader(String start, String end) {
        return new Sql(start + " WHERE " + table.column(LOADER) + " = ?" + end, List.of(Sql.Parameter.text(loader)));
    }

    private static Value value(long number) {
        return Value.of(Long.toString(number));
    }

    private static long number(Value value) {
        return Long.parseLong(value.text());
    }
}
