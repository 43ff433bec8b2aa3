package io.tablewatch.bench;

import static java.util.Objects.requireNonNullElse;

import io.tablewatch.testkit.DatabaseKind;
import io.tablewatch.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** A table of ten columns and about 145 bytes a row, whose values differ from run to run. */
record SampleTable(TestDatabase database, int rows) {
    static final String SELECT = "SELECT * FROM sample";

    static SampleTable create(DatabaseKind kind, Path directory, int rows) {
        boolean postgres = kind == DatabaseKind.POSTGRESQL;
        String salt = UUID.randomUUID().toString();
        TestDatabase database = kind.create(directory);
        database.execute(
                """
                CREATE TABLE sample (
                    id INT PRIMARY KEY, customer INT, quantity SMALLINT, price DECIMAL(12,2), status VARCHAR(10),
                    name VARCHAR(40), city VARCHAR(20), note VARCHAR(60), born DATE, changed %s)""".formatted(postgres ? "TIMESTAMP" : "DATETIME"),
                """
                INSERT INTO sample
                SELECT n, MOD(n * 7, 99991), MOD(n, 100), MOD(n * 37, 1000000) / 100.0,
                    CASE MOD(n, 3) WHEN 0 THEN 'OPEN' WHEN 1 THEN 'SHIPPED' ELSE 'CLOSED' END,
                    MD5(CONCAT(n, '%1$s')), CONCAT('City ', MOD(n, 5000)),
                    CASE WHEN MOD(n, 10) > 0 THEN CONCAT('Deliver to gate ', MD5(CONCAT('%1$s', n))) END, %2$s
                FROM %3$s""".formatted(
                                salt,
                                postgres
                                        ? "DATE '1950-01-01' + MOD(n, 20000)::int, TIMESTAMP '2020-01-01' + n * INTERVAL '17 s'"
                                        : "DATE '1950-01-01' + INTERVAL MOD(n, 20000) DAY, DATE '2020-01-01' + INTERVAL n * 17 SECOND",
                                postgres
                                        ? "generate_series(1::bigint, " + rows + ") n"
                                        : "(SELECT seq AS n FROM seq_1_to_" + rows + ") s"),
                postgres ? "VACUUM (FREEZE, ANALYZE) sample" : "ANALYZE TABLE sample");
        return new SampleTable(database, rows);
    }

    /** Changes 100 rows, spread evenly. */
    void changeSome() {
        database.execute(
                "UPDATE sample SET customer = customer + 1 WHERE MOD(id, " + Math.max(1, rows / 100) + ") = 0");
    }

    /** The yardstick: JDBC with a fetch size of 10,000 and {@code getString} on every cell. Returns milliseconds. */
    double plainRead() throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection(database.url(), database.user(), TestDatabase.PASSWORD);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(10_000);
            long start = System.nanoTime();
            long characters = 0;
            try (ResultSet result = statement.executeQuery(SELECT)) {
                int columns = result.getMetaData().getColumnCount();
                while (result.next()) {
                    for (int i = 1; i <= columns; i++) {
                        characters +=
                                requireNonNullElse(result.getString(i), "").length();
                    }
                }
            }
            if (characters < rows) {
                throw new IllegalStateException("The table is not full");
            }
            return (System.nanoTime() - start) / 1e6;
        }
    }
}
