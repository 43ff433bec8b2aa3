package io.tablewatch.detector;

import io.tablewatch.event.Change;
import io.tablewatch.event.Command;
import io.tablewatch.event.Routing;
import io.tablewatch.event.Row;
import io.tablewatch.event.RowChange;
import io.tablewatch.event.Unpacker;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.Transaction;
import io.tablewatch.state.WatchState;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Tries a watch's statements, columns and rules on a few rows. It touches no state, and sends nothing. */
public final class Trial {
    private static final int ROWS = 5;

    private Trial() {}

    public static WatchState.Shape run(Watch watch, Database database, Routing<Supplier<Transaction>> routing) {
        var source = new Source(watch, database);
        var unpolled = WatchState.empty(WatchState.Phase.NEW);
        routing.prepare();
        try (var lease = new Lease(source)) {
            Transaction.Result sample = lease.get().fetch(source.detectStatement(lease.get(), unpolled), ROWS);
            Grouping grouping = source.grouping(sample.columns(), unpolled);
            WatchState.Shape shape = source.shape(lease.get(), sample.columns(), grouping, false);
            var occasion =
                    new Routing.Occasion(shape.table(), shape.columns(), new byte[0], Optional.empty(), Command.CREATE);
            Routing.Pass pass = routing.begin(lease, occasion, delivery -> {});
            pass.probe();
            for (Row detected : sample.rows()) {
                Row key = grouping.keyOf(detected);
                List<Row> rows = watch.meat().isEmpty()
                        ? List.of(detected)
                        : new Unpacker(source.meatOf(lease.get(), key)).rows();
                List<RowChange> added = rows.stream()
                        .limit(ROWS)
                        .<RowChange>map(RowChange.Added::new)
                        .toList();
                pass.route(new Change(Command.INSERT, shape.columns(), key, added), true, new int[added.size()]);
            }
            return shape;
        } catch (SQLException e) {
            throw source.failure(e);
        }
    }
}
