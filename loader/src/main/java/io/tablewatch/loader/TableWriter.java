package io.tablewatch.loader;

import static java.util.Objects.requireNonNull;

import io.tablewatch.event.Change;
import io.tablewatch.event.Column;
import io.tablewatch.event.Command;
import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.RowChange;
import io.tablewatch.event.Value;
import io.tablewatch.jdbc.TargetTable;
import io.tablewatch.jdbc.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Applies events of one watch and column model to their table. It works out their net effect in memory, and writes
 * that in a few batches. Where load filters must see earlier rows, it writes after each one instead.
 */
final class TableWriter {
    private static final int SWEEP_SIZE = 10_000;

    /** A row with the name under which the index knows it. */
    private record Located(Value id, Row locator, Row row) {}

    private final Target target;
    private final Transaction transaction;
    private final RowIndex index;
    private final TargetTable table;
    private final String name;
    private final Value feed;
    private final List<Column> model;
    private final boolean keyed;
    private final List<LoadFilter> filters;

    /** The entries as they will be; one with no copies is to be removed. */
    private final Map<Value, RowIndex.Entry> entries = new HashMap<>();

    /** Those that the table has. */
    private final Set<Value> stored = new HashSet<>();

    private final Map<Value, Set<Value>> idsOfGroup = new HashMap<>();
    /** In the order of their last change, so that a parent that came before its child is written before it. */
    private final Map<Value, Row> unwritten = new LinkedHashMap<>();

    TableWriter(Target target, Transaction transaction, RowIndex index, Step first) throws SQLException {
        this.target = target;
        this.transaction = transaction;
        this.index = index;
        name = first.event().table();
        feed = first.feed();
        model = first.event().change().columns();
        keyed = model.stream().anyMatch(Column::key);
        table = target.table(transaction, name, model);
        filters = target.filtersOf(name);
    }

    /** @param steps of which only the last may end a snapshot */
    void apply(List<Step> steps) throws SQLException {
        var located = new HashMap<Row, Located>();
        var groups = new ArrayList<Value>();
        for (Step step : steps) {
            groups.add(step.event().group());
            for (RowChange change : step.event().change().rows()) {
                Stream.concat(change.before().stream(), change.after().stream())
                        .forEach(row -> located.computeIfAbsent(row, this::locate));
            }
        }
        index.withIds(transaction, located.values().stream().map(Located::id).collect(Collectors.toSet()))
                .forEach(this::remember);
        // A snapshot's end removes what the snapshot lacks, so its groups need not be looked up.
        index.ofGroups(
                        transaction,
                        IntStream.range(0, steps.size())
                                .filter(i -> replaces(steps.get(i)))
                                .mapToObj(groups::get)
                                .toList())
                .forEach(this::remember);
        stored.addAll(entries.keySet());
        for (int i = 0; i < steps.size(); i++) {
            apply(steps.get(i), groups.get(i), row -> requireNonNull(located.get(row)));
        }
        write();
        Step last = steps.get(steps.size() - 1);
        if (last.event().is(Event.Flag.SNAPSHOT_END)) {
            sweep(last.snapshotStart());
        }
    }

    private boolean replaces(Step step) {
        Command command = step.event().change().command();
        return !step.event().is(Event.Flag.SOME_ROWS)
                && !step.event().is(Event.Flag.SNAPSHOT)
                && filters.isEmpty()
                && command != Command.CREATE
                && command != Command.ALTER;
    }

    private void apply(Step step, Value group, Function<Row, Located> located) throws SQLException {
        Change change = step.event().change();
        if (replaces(step)) {
            var copies = new LinkedHashMap<Located, Integer>();
            change.currentRows().forEach(row -> copies.merge(located.apply(row), 1, Integer::sum));
            Set<Value> kept = copies.keySet().stream().map(Located::id).collect(Collectors.toSet());
            List.copyOf(idsOfGroup.getOrDefault(group, Set.of())).stream()
                    .filter(id -> !kept.contains(id))
                    .forEach(id -> remove(id, group, step, Integer.MAX_VALUE));
            requireDistinctKeys(kept.size(), change);
            Set<Row> unchanged = change.rows().stream()
                    .filter(RowChange.Unchanged.class::isInstance)
                    .map(RowChange::latest)
                    .collect(Collectors.toSet());
            for (Map.Entry<Located, Integer> row : copies.entrySet()) {
                RowIndex.Entry held = entries.get(row.getKey().id());
                if (held == null
                        || held.copies() != row.getValue()
                        || !held.group().equals(group)
                        || !unchanged.contains(row.getKey().row())) {
                    put(row.getKey(), group, step, row.getValue());
                }
            }
            return;
        }
        requireDistinctKeys(
                change.currentRows().stream()
                        .map(located)
                        .map(Located::id)
                        .distinct()
                        .count(),
                change);
        for (RowChange row : change.rows()) {
            if (!(row instanceof RowChange.Unchanged) && admits(row)) {
                Optional<Located> now = row.after().map(located);
                row.before()
                        .map(located)
                        .filter(old ->
                                !keyed || now.isEmpty() || !now.get().id().equals(old.id()))
                        .ifPresent(old -> remove(old.id(), group, step, 1));
                if (now.isPresent()) {
                    RowIndex.Entry held = entries.get(now.get().id());
                    put(
                            now.get(),
                            group,
                            step,
                            keyed || held == null || held.stamp() < step.snapshotStart() ? 1 : held.copies() + 1);
                }
            }
        }
    }

    private void requireDistinctKeys(long keys, Change change) throws Refusal {
        if (keyed
                && keys
                        < change.rows().stream()
                                .filter(row -> row.after().isPresent())
                                .count()) {
            throw new Refusal("Two of its rows have the same key; check changeDetector.keyColumns");
        }
    }

    private boolean admits(RowChange row) throws SQLException {
        for (LoadFilter filter : filters) {
            write();
            if (!filter.admits(row, table, transaction, target.database().syntax())) {
                return false;
            }
        }
        return true;
    }

    /** A message that was held back must not undo a later one that gave the key to another group. */
    private void put(Located row, Value group, Step step, int copies) throws Refusal {
        RowIndex.Entry held = entries.get(row.id());
        if (held != null && held.copies() > 0 && !held.feed().equals(feed)) {
            throw new Refusal.Collision();
        }
        if (held == null || held.stamp() <= step.stamp()) {
            remember(new RowIndex.Entry(row.id(), group, feed, step.stamp(), copies, row.locator()));
            touch(row.id(), row.row());
        }
    }

    /** Only if the row still belongs to that group: its key may have moved to another. */
    private void remove(Value id, Value group, Step step, int copies) {
        RowIndex.Entry held = entries.get(id);
        if (held != null && held.group().equals(group) && held.stamp() <= step.stamp()) {
            remember(new RowIndex.Entry(
                    id, group, feed, held.stamp(), Math.max(0, held.copies() - copies), held.locator()));
            touch(
                    id,
                    Row.of(model.stream()
                            .map(column -> held.example().getOrDefault(column.name(), Value.NULL))
                            .toList()));
        }
    }

    private void remember(RowIndex.Entry entry) {
        entries.put(entry.id(), entry);
        idsOfGroup.computeIfAbsent(entry.group(), unused -> new HashSet<>()).add(entry.id());
    }

    private void touch(Value id, Row row) {
        unwritten.remove(id);
        unwritten.put(id, row);
    }

    /** Without a key, equal rows cannot be told apart: all are deleted, and as many as remain inserted. */
    private void write() throws SQLException {
        List<RowIndex.Entry> touched = unwritten.keySet().stream()
                .map(id -> requireNonNull(entries.get(id)))
                .toList();
        List<RowIndex.Entry> gone =
                touched.stream().filter(entry -> entry.copies() == 0).toList();
        List<RowIndex.Entry> present =
                touched.stream().filter(entry -> entry.copies() > 0).toList();
        List<List<Value>> rows = present.stream()
                .flatMap(entry ->
                        Collections.nCopies(
                                entry.copies(),
                                requireNonNull(unwritten.get(entry.id())).values())
                                .stream())
                .toList();
        table.delete(
                transaction,
                (keyed ? gone : touched)
                        .stream()
                                .filter(entry -> keyed || stored.contains(entry.id()))
                                .map(this::example)
                                .toList());
        if (keyed) {
            table.upsert(transaction, rows);
        } else {
            table.insert(transaction, rows);
        }
        index.remove(transaction, gone);
        index.put(transaction, present);
        present.forEach(entry -> stored.add(entry.id()));
        unwritten.clear();
    }

    private void sweep(long snapshotStart) throws SQLException {
        List<RowIndex.Entry> stale;
        do {
            stale = index.someBefore(transaction, feed, snapshotStart, SWEEP_SIZE);
            table.delete(transaction, stale.stream().map(this::example).toList());
            index.remove(transaction, stale);
        } while (stale.size() == SWEEP_SIZE);
    }

    /** A row that was written under another model has NULL in the identifying columns that came later. */
    private Map<String, Value> example(RowIndex.Entry entry) {
        Map<String, Value> example = entry.example();
        model.stream()
                .filter(column -> !keyed || column.key())
                .filter(column -> example.keySet().stream().noneMatch(column.name()::equalsIgnoreCase))
                .forEach(column -> example.put(column.name(), Value.NULL));
        return example;
    }

    /** NULLs are left out of a keyless row's name, so that it keeps its name when a column is added. */
    private Located locate(Row row) {
        List<Value> values = row.values();
        var locator = new Packer();
        var identity = new Packer();
        for (int i = 0; i < values.size(); i++) {
            if (!keyed || model.get(i).key()) {
                locator.textCell(model.get(i).name()).cell(values.get(i));
                if (!values.get(i).isNull()) {
                    identity.textCell(model.get(i).name().toLowerCase(Locale.ROOT))
                            .cell(values.get(i));
                }
            }
        }
        return new Located(Ids.of(name, identity.toRow()), locator.toRow(), row);
    }
}
