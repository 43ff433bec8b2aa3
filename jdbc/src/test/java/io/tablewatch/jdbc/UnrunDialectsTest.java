package io.tablewatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be checked of the dialects whose servers the tests do not have. */
class UnrunDialectsTest {
    @ParameterizedTest
    @CsvSource({
        "jdbc:oracle:thin:@h, 42000, 942, MISSING_OR_FORBIDDEN",
        "jdbc:oracle:thin:@h, 72000, 1555, OTHER",
        "jdbc:sqlserver://h, S0002, 208, MISSING_TABLE",
        "jdbc:sqlserver://h, S0002, 601, OTHER",
        "jdbc:sqlserver://h, S0005, 229, FORBIDDEN",
        "jdbc:db2://h/d, 42501, -551, FORBIDDEN",
        "jdbc:informix-sqli://h/d, 42000, -206, MISSING_TABLE",
        "jdbc:informix-sqli://h/d, 42000, -272, FORBIDDEN"
    })
    void onlyAMissingTableCanLeadToADrop(String url, String state, int code, Trouble trouble) {
        assertThat(Dialect.of(DatabaseKeys.URL.parser().parse(url)).classify(new SQLException("", state, code)))
                .isEqualTo(trouble);
    }

    @ParameterizedTest
    @CsvSource({
        "2024-03-31-02.30.00.000000000001, 2024-03-31T02:30:00.000000000001",
        "2024-03-31 24:00:00.000000, 2024-03-31T24:00:00",
        "10.00.00, 10:00:00"
    })
    void db2KeepsEveryDigitOfATime(String fromDriver, String iso) {
        assertThat(Db2Dialect.iso(fromDriver)).isEqualTo(iso);
    }
}
