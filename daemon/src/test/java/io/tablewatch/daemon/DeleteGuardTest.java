package io.tablewatch.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tablewatch.detector.Outcome;
import io.tablewatch.testkit.DatabaseKind;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeleteGuardTest extends ScenarioTest {

    private Scenario loaded(String... lines) {
        var watch = on(DatabaseKind.H2)
                .sql(
                        "CREATE TABLE backup AS SELECT x AS k, 0 AS v FROM SYSTEM_RANGE(1, 100)",
                        "CREATE TABLE t AS TABLE backup")
                .watchT("changeDetector.deleteGuard.minRows=10", String.join("\n", lines));
        assertThat(watch.poll()).hasSize(100);
        return watch;
    }

    @Test
    void truncateAndReloadGivesOnlyTheTrueDifference() {
        var watch = loaded("changeDetector.deleteGuard.wait=forever");
        assertThat(watch.sql("TRUNCATE TABLE t").outcome()).isEqualTo(new Outcome.Held(100, 100, Optional.empty()));
        watch.close();
        assertThat(watch.sql("INSERT INTO t SELECT * FROM backup WHERE k <= 80").outcome())
                .isEqualTo(new Outcome.Held(20, 100, Optional.empty()));
        assertThat(watch.sql("INSERT INTO t SELECT * FROM backup WHERE k > 80", "UPDATE t SET v = 1 WHERE k = 7")
                        .commands())
                .containsExactly("UPDATE 7");
    }

    @Test
    void halfOfTheRowsMayGo() {
        assertThat(loaded().sql("DELETE FROM t WHERE k > 50").poll()).hasSize(50);
    }

    @ParameterizedTest
    @CsvSource({"TRUNCATE TABLE t, DELETE", "DROP TABLE t, DROP"})
    void releaseSendsWhatIsHeldAndIsNoPermitForLater(String statement, String command) {
        var watch = loaded().command("release").sql(statement);
        assertThat(watch.outcome()).isInstanceOf(Outcome.Held.class);
        assertThat(watch.delivered()).isEmpty();
        assertThat(watch.command("release").poll())
                .hasSize(100)
                .map(Received::command)
                .containsOnly(command);
    }

    @Test
    void theWaitRunsAcrossRestarts() {
        var watch = loaded("changeDetector.deleteGuard.wait=500ms").sql("TRUNCATE TABLE t");
        assertThat(watch.outcome()).isInstanceOf(Outcome.Held.class);
        await().until(() -> {
            watch.close();
            return watch.outcome().equals(new Outcome.Completed(0, 100, 0));
        });
    }
}
