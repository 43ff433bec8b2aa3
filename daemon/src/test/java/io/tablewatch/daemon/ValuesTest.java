package io.tablewatch.daemon;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablewatch.event.Value;
import io.tablewatch.testkit.DatabaseKind;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each value arrives exactly, and reads the same at every poll and in every zone and locale. */
class ValuesTest extends ScenarioTest {
    private final TimeZone zone = TimeZone.getDefault();
    private final Locale locale = Locale.getDefault();

    @AfterEach
    void restoreDefaults() {
        TimeZone.setDefault(zone);
        Locale.setDefault(locale);
    }

    /** Each line: type | literal | the text in the message. 02:30 on that day does not exist in Berlin. */
    static Stream<Arguments> values() {
        String common = """
                DECIMAL(38,10) | 9007199254740993.0000001 | 9007199254740993.0000001000
                DECIMAL(20,10) | 0.0000001 | 0.0000001000
                BIGINT | -9223372036854775808 | -9223372036854775808
                DOUBLE PRECISION | 1e21 | 1000000000000000000000
                DOUBLE PRECISION | 0.30000000000000004 | 0.30000000000000004
                DOUBLE PRECISION | 2 | 2
                DATE | '1582-10-10' | 1582-10-10
                TIME(6) | '23:59:00.000010' | 23:59:00.00001
                TIME | '10:00:00' | 10:00:00
                VARCHAR(20) | 'ä€😀 <&]]>' | ä€😀 <&]]>
                """;
        return Stream.of(
                Arguments.of(DatabaseKind.H2, common + """
                        TIMESTAMP(9) | '2024-03-31 02:30:00.000000001' | 2024-03-31T02:30:00.000000001
                        TIMESTAMP WITH TIME ZONE | '2024-03-31 02:30:00+05:30' | 2024-03-31T02:30:00+05:30
                        REAL | 16777216 | 16777216
                        DECFLOAT | 1e30 | 1000000000000000000000000000000
                        BOOLEAN | TRUE | true
                        VARBINARY | X'00FF' | AP8=
                        BLOB | X'00FF' | AP8=
                        CLOB | 'long' | long
                        UUID | '123e4567-e89b-12d3-a456-426614174000' | 123e4567-e89b-12d3-a456-426614174000
                        """),
                Arguments.of(DatabaseKind.POSTGRESQL, common + """
                        TIMESTAMP | '2024-03-31 02:30:00.000001' | 2024-03-31T02:30:00.000001
                        TIMESTAMP | '0044-03-15 12:00:00 BC' | -0043-03-15T12:00:00
                        TIMESTAMP | 'infinity' | infinity
                        TIMESTAMPTZ | '2024-03-31 02:30:00+05:30' | 2024-03-30T21:00:00Z
                        TIMETZ | '10:00:00+02' | 10:00:00+02:00
                        INTERVAL | '1 day 2 hours' | P1DT2H
                        NUMERIC | 1.00 | 1.00
                        NUMERIC | 'NaN' | NaN
                        REAL | 1.0000001 | 1.0000001
                        MONEY | -1234.5 | -1234.50
                        BOOLEAN | FALSE | false
                        BIT(3) | B'101' | 101
                        BYTEA | '\\x00ff' | AP8=
                        INT[] | '{1,NULL}' | {1,NULL}
                        JSONB | '{"a":1}' | {"a": 1}
                        """),
                Arguments.of(DatabaseKind.MARIADB, common + """
                        DATETIME(6) | '2024-03-31 02:30:00.000001' | 2024-03-31T02:30:00.000001
                        DATETIME | '0000-00-00 00:00:00' | 0000-00-00T00:00:00
                        DATETIME | '2020-00-00 10:00:00' | 2020-00-00T10:00:00
                        DATETIME | NULL | NULL
                        DATE | '0000-00-00' | 0000-00-00
                        DATE | '2020-05-00' | 2020-05-00
                        TIMESTAMP NULL | FROM_UNIXTIME(1711852200) | 2024-03-31T02:30:00Z
                        TIME | '-838:59:59' | -838:59:59
                        YEAR | 2024 | 2024
                        TINYINT(1) | 2 | 2
                        BIGINT UNSIGNED | 18446744073709551615 | 18446744073709551615
                        INT(5) ZEROFILL | 42 | 42
                        FLOAT | 1.0000001 | 1.0000001
                        BIT(1) | 1 | 1
                        BIT(64) | 18446744073709551615 | 18446744073709551615
                        BLOB | X'00FF' | AP8=
                        BINARY(2) | X'00FF' | AP8=
                        TEXT | 'long' | long
                        ENUM('a','b') | 'b' | b
                        JSON | '{"a":1}' | {"a":1}
                        UUID | '123e4567-e89b-12d3-a456-426614174000' | 123e4567-e89b-12d3-a456-426614174000
                        POINT | POINT(0, 0) | AAAAAAEBAAAAAAAAAAAAAAAAAAAAAAAAAA==
                        """),
                Arguments.of(DatabaseKind.SQLITE, """
                        INTEGER | -9223372036854775808 | -9223372036854775808
                        INTEGER | 'text all the same' | text all the same
                        REAL | 0.30000000000000004 | 0.30000000000000004
                        TIMESTAMP | '2024-03-31 02:30:00' | 2024-03-31 02:30:00
                        TEXT | X'00FF' | AP8=
                        """));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void values(DatabaseKind kind, String table) {
        List<String[]> cases = table.lines().map(line -> line.split(" \\| ")).toList();
        var watch = on(kind).sql(IntStream.range(0, cases.size())
                        .mapToObj(i -> "c" + i + " " + cases.get(i)[0])
                        .collect(joining(", ", "CREATE TABLE t (", ")")))
                .sql(cases.stream().map(each -> each[1]).collect(joining(", ", "INSERT INTO t VALUES (", ")")))
                .configure("changeDetector.table=t");
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        assertThat(watch.one().change().currentRows().get(0).values())
                .map(Value::toString)
                .containsExactlyElementsOf(cases.stream().map(each -> each[2]).toList());

        watch.close();
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
        Locale.setDefault(Locale.forLanguageTag("ar-EG"));
        for (int polls = 0; polls < 8; polls += 2) {
            assertThat(watch.poll()).isEmpty();
        }
    }

    @Test
    void textThatIsNotUnicodeIsKeptAsBytes() {
        var watch = on(DatabaseKind.SQLITE).started();
        for (int legacy : new int[] {0xE4, 0xF6}) {
            Received update = watch.sql("UPDATE t SET a = CAST(X'%02X' AS TEXT) WHERE k = 'a'".formatted(legacy))
                    .one();
            assertThat(update.change().currentRows().get(0).values().get(1))
                    .isEqualTo(Value.utf8(new byte[] {(byte) legacy}));
        }
    }

    @Test
    void aSqliteExpressionThatChangesItsTypeIsNoAlter() {
        var watch = on(DatabaseKind.SQLITE)
                .sql("CREATE TABLE t (v)", "INSERT INTO t VALUES (1)")
                .configure("changeDetector.table=t");
        watch.poll();
        assertThat(watch.sql("UPDATE t SET v = 'text'").commands()).containsExactly("UPDATE");
    }
}
