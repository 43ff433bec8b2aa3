package io.tablewatch.loader;

import io.tablewatch.config.Settings;
import io.tablewatch.event.Column;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.DatabaseKeys;
import io.tablewatch.jdbc.Login;
import io.tablewatch.jdbc.TargetTable;
import io.tablewatch.jdbc.Transaction;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The database that is loaded, and the tables that are known to be ready in it. Not thread-safe. */
public final class Target implements AutoCloseable {
    private record Model(String table, List<Column> columns) {}

    private final Settings settings;
    private final Login login;
    private final Database database;
    private final List<LoadFilter> filters;
    private final Map<Model, TargetTable> ready = new HashMap<>();

    /** @throws Failure if the keys are wrong */
    public Target(Settings settings, List<Settings> filters) {
        this.settings = settings;
        this.login = Login.of(settings, LoaderKeys.URL, LoaderKeys.USER, LoaderKeys.PASSWORD);
        this.filters = filters.stream().map(LoadFilter::new).toList();
        this.database = new Database(login);
    }

    public Transaction begin() {
        return database.write(settings.get(DatabaseKeys.QUERY_TIMEOUT));
    }

    Settings settings() {
        return settings;
    }

    Database database() {
        return database;
    }

    Optional<String> schema() {
        return settings.find(LoaderKeys.SCHEMA);
    }

    List<LoadFilter> filtersOf(String table) {
        return filters.stream().filter(filter -> filter.judges(table)).toList();
    }

    /** Creates or extends the table the first time that a model is seen, which commits the transaction. */
    TargetTable table(Transaction transaction, String name, List<Column> columns) throws SQLException {
        var model = new Model(name, columns);
        TargetTable table = ready.get(model);
        if (table == null) {
            table = TargetTable.ensure(transaction, schema().orElse(""), name, columns);
            ready.put(model, table);
        }
        return table;
    }

    /** After an error, which a change to a table may have caused. */
    void forgetTables() {
        ready.clear();
    }

    @Override
    public void close() {
        database.close();
    }

    @Override
    public String toString() {
        return login.toString();
    }
}
