package io.tablewatch.bench;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.tablewatch.testkit.DatabaseKind;
import io.tablewatch.testkit.Processes;
import io.tablewatch.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** A table of ten columns and about 145 bytes a row, whose values differ from run to run. */
record SampleTable(TestDatabase database, ProcessHandle server, int rows, Variant variant) {
    static final String SELECT = "SELECT * FROM sample";

    /** How it differs from one narrow row for each number key. */
    enum Variant {
        PLAIN("id"),
        /** A further 1,024 characters. */
        WIDE("id"),
        TEXT_KEY("name"),
        /** Groups of 100 rows that come together. */
        SORTED_GROUPS("customer"),
        /** Groups of 100 rows that are spread over the table. */
        UNSORTED_GROUPS("customer");

        final String group;

        Variant(String group) {
            this.group = group;
        }
    }

    static SampleTable create(DatabaseKind kind, Path directory, int rows) {
        return create(kind, directory, rows, Variant.PLAIN);
    }

    static SampleTable create(DatabaseKind kind, Path directory, int rows, Variant variant) {
        SampleTable table = kind == DatabaseKind.H2
                ? onH2Server(directory, rows, variant)
                : new SampleTable(kind.create(directory), kind.server().process(), rows, variant);
        String hash = kind == DatabaseKind.H2 ? "RAWTOHEX(HASH('MD5', CONCAT(n, '%s')))" : "MD5(CONCAT(n, '%s'))";
        String note = "CONCAT('Deliver to gate ', " + hash.formatted(UUID.randomUUID()) + ")";
        table.database.execute(
                """
 CREATE TABLE sample (id INT PRIMARY KEY, customer INT, quantity SMALLINT, price DECIMAL(12,2), status VARCHAR(10),
   name VARCHAR(40), city VARCHAR(20), note VARCHAR(%s), born DATE, changed %s)""".formatted(
                        variant == Variant.WIDE ? 1100 : 60, kind == DatabaseKind.MARIADB ? "DATETIME" : "TIMESTAMP"),
                """
 INSERT INTO sample SELECT n, %s, MOD(n, 100), MOD(n * 37, 1000000) / 100.0,
   CASE MOD(n, 3) WHEN 0 THEN 'OPEN' WHEN 1 THEN 'SHIPPED' ELSE 'CLOSED' END, %s, CONCAT('City ', MOD(n, 5000)), %s, %s""".formatted(
                                switch (variant) {
                                    case SORTED_GROUPS -> "FLOOR((n - 1) / 100)";
                                    case UNSORTED_GROUPS -> "MOD(n, " + rows / 100 + ")";
                                    default -> "MOD(n * 7, 99991)";
                                },
                                hash.formatted(UUID.randomUUID()),
                                variant == Variant.WIDE
                                        ? "REPEAT(" + note + ", 22)"
                                        : "CASE WHEN MOD(n, 10) > 0 THEN " + note + " END",
                                datesAndRows(kind).formatted(rows)));
        table.tidy();
        return table;
    }

    int groups() {
        return variant.group.equals("customer") ? rows / 100 : rows;
    }

    /** Changes a row in each of 100 groups, spread evenly. */
    void changeSome() {
        int step = rows / 100;
        database.execute("UPDATE sample SET quantity = quantity + 1 WHERE id IN "
                + IntStream.range(0, 100)
                        .mapToObj(i -> "" + (i * step + i % step + 1))
                        .collect(joining(",", "(", ")")));
    }

    void changeAll() {
        database.execute("UPDATE sample SET quantity = quantity + 1");
        tidy();
    }

    Connection connect() throws SQLException {
        Connection connection = DriverManager.getConnection(database.url(), database.user(), TestDatabase.PASSWORD);
        connection.setAutoCommit(false);
        return connection;
    }

    /** The yardstick: JDBC with a fetch size of 10,000 and {@code getString} on every cell. */
    Cost plainRead(Connection connection) throws SQLException {
        Cost before = Cost.now(ProcessHandle.current(), server);
        long start = System.nanoTime();
        long characters = 0;
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(10_000);
            ResultSet result = statement.executeQuery(SELECT);
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                for (int i = 1; i <= columns; i++) {
                    characters += requireNonNullElse(result.getString(i), "").length();
                }
            }
        }
        connection.rollback();
        double millis = (System.nanoTime() - start) / 1e6;
        if (characters < rows) {
            throw new IllegalStateException("The table is not full");
        }
        return Cost.now(ProcessHandle.current(), server).since(before).withWall(millis);
    }

    /** So that no background work of the server falls into a measurement. */
    private void tidy() {
        if (database.url().startsWith("jdbc:postgresql")) {
            database.execute("VACUUM (FREEZE, ANALYZE) sample", "CHECKPOINT");
        } else {
            database.execute("ANALYZE TABLE sample");
        }
    }

    private static String datesAndRows(DatabaseKind kind) {
        return switch (kind) {
            case POSTGRESQL ->
                "DATE '1950-01-01' + MOD(n, 20000)::int, TIMESTAMP '2020-01-01' + n * INTERVAL '17 s' FROM generate_series(1::bigint, %s) n";
            case MARIADB ->
                "DATE '1950-01-01' + INTERVAL MOD(n, 20000) DAY, DATE '2020-01-01' + INTERVAL n * 17 SECOND FROM (SELECT seq AS n FROM seq_1_to_%s) s";
            default ->
                "DATEADD(DAY, MOD(n, 20000), DATE '1950-01-01'), DATEADD(SECOND, n * 17, TIMESTAMP '2020-01-01 00:00:00') FROM SYSTEM_RANGE(1, %s) s(n)";
        };
    }

    private static SampleTable onH2Server(Path directory, int rows, Variant variant) {
        int port = Processes.freePort();
        Process server = Processes.start(new ProcessBuilder(Processes.java(
                List.of("-Dh2.bindAddress=127.0.0.1", "-XX:+UseSerialGC"),
                "org.h2.tools.Server",
                "-tcp",
                "-tcpPort",
                "" + port,
                "-ifNotExists",
                "-baseDir",
                directory.toString())));
        String url = "jdbc:h2:tcp://127.0.0.1:" + port + "/mem:sample;DB_CLOSE_DELAY=-1;OPTIMIZE_REUSE_RESULTS=0";
        var database = new TestDatabase(url, "SA", url + ";USER=SA;PASSWORD=" + TestDatabase.PASSWORD);
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(database::execute);
        return new SampleTable(database, server.toHandle(), rows, variant);
    }
}
