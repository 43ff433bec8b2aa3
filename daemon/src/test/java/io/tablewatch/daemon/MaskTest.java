package io.tablewatch.daemon;

import static io.tablewatch.testkit.DatabaseKind.H2;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablewatch.event.Row;
import io.tablewatch.event.RowChange;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskTest extends TransformTestBase {
    private static final String SECRET = "hunter2";
    private static final String MASK = transform("mask", "column", "mask=pin");

    private Scenario accounts(String... lines) {
        return on(H2).sql(
                        "CREATE TABLE t (password VARCHAR(20), k INT, v INT)",
                        "INSERT INTO t VALUES ('" + SECRET + "', 1, 0)")
                .watchT(transform("short", "column", "rename.password=pin"), MASK, String.join("\n", lines));
    }

    @ParameterizedTest
    @CsvSource({"''", "db.queryMeatStatement=SELECT * FROM t WHERE k = ${k}"})
    void aMaskedColumnIsNeitherSentNorStored(String meat) throws IOException {
        var watch = accounts("transforms=short, mask", meat);
        assertThat(watch.one().toString()).doesNotContain(SECRET).doesNotContainIgnoringCase("password");
        assertThat(watch.sql("UPDATE t SET password = password || '!'").poll()).isEmpty();
        assertThat(watch.sql("UPDATE t SET v = 424242").one().change().rows())
                .containsExactly(new RowChange.Updated(Row.ofText("1", "0"), Row.ofText("1", "424242")));
        assertThat(stored(watch)).contains("424242").doesNotContain(SECRET);
    }

    @Test
    void aRuleStillReadsItAndNoLogShowsIt() {
        var watch = accounts(
                "transforms=short, mask",
                RoutingTestBase.stores("s1"),
                RoutingTestBase.router("column", "PASSWORD starts with hunt"));
        for (Cli result :
                List.of(Cli.run("check", watch.file.toString()), Cli.run("once", watch.file.toString(), "--dry-run"))) {
            assertThat(result.out() + result.err())
                    .contains(
                            "-> s1 by r",
                            "read T (PASSWORD=***, K=1, V=0)",
                            "after short: T (pin=***, K=1, V=0)",
                            "after mask: T (K=1, V=0)")
                    .doesNotContain(SECRET);
        }
    }

    @Test
    void anEarlierScriptStillReadsIt() {
        var watch = accounts(
                "transforms=short, length, mask",
                transform("length", "script", "script=function process(r) { r.v = r.pin.length; return r; }"));
        assertThat(rows(watch.one())).isEqualTo("[[1, 7]]");
    }

    @Test
    void theWatchStallsWhenTheColumnDisappears() {
        var watch = accounts("transforms=short, mask");
        watch.poll();
        assertThat(watch.sql("ALTER TABLE t ALTER password RENAME TO secret").failure())
                .contains("transform.mask.mask names pin");
    }

    @Test
    void takingTheMaskOffSendsTheValues() {
        var watch = accounts("transforms=short, mask");
        watch.poll();
        assertThat(rows(watch.watchT().one())).contains(SECRET);
    }
}
