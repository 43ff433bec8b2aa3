package io.tablewatch.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablewatch.event.Row;
import io.tablewatch.event.RowChange;
import io.tablewatch.testkit.DatabaseKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

/** State that an earlier version wrote opens whole: its snapshot, its undelivered messages and its requests. */
class StoredFormatTest extends ScenarioTest {

    private void restore(String dump) throws IOException, SQLException {
        Path state = Files.createDirectory(directory.resolve("watch.properties.state"));
        try (var connection = DriverManager.getConnection("jdbc:sqlite:" + state.resolve("state.db"))) {
            connection.createStatement().executeUpdate(IOUtils.resourceToString("/" + dump, UTF_8));
        }
    }

    @Test
    void format1() throws IOException, SQLException {
        restore("state-format-1.sql");
        var watch = on(DatabaseKind.SQLITE)
                .sql(
                        "CREATE TABLE t (k TEXT PRIMARY KEY, v)",
                        "INSERT INTO t VALUES ('kept', 1.5), ('changed', 'é'), ('new', 1)")
                .configure("changeDetector.table=t");

        List<Received> messages = watch.poll();
        assertThat(Received.summaries(messages))
                .containsExactly("UPDATE changed", "DELETE deleted", "INSERT kept", "INSERT changed", "INSERT new");
        assertThat(messages).map(Received::sequence).containsExactly(4L, 5L, 6L, 7L, 8L);
        assertThat(messages.stream()
                        .map(message -> message.properties().get("_epoch"))
                        .distinct())
                .hasSize(1);
        assertThat(messages.get(0).change().rows())
                .containsExactly(new RowChange.Updated(Row.ofText("changed", null), Row.ofText("changed", "é")));
        assertThat(messages.get(1).xpath("//oldCol[@encoding = 'base64']")).isEqualTo("AP8=");
    }

    @Test
    void format1OfARoutedWatch() throws IOException, SQLException {
        restore("state-format-1.sql");
        var watch = on(DatabaseKind.SQLITE)
                .sql("CREATE TABLE t (k TEXT PRIMARY KEY, v)", "INSERT INTO t VALUES ('changed', 'é')")
                .configure(
                        "watch.routed.changeDetector.table=t",
                        "node.kept.group=g",
                        "node.changed.group=g",
                        "router.r.type=column",
                        "router.r.targetGroup=g",
                        "router.r.expression=k=:NODE_ID");
        assertThat(watch.routed()).containsExactly("changed UPDATE changed", "kept DELETE kept");
    }
}
