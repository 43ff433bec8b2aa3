package io.tablewatch.daemon.run;

import io.tablewatch.daemon.plan.DaemonKeys;
import io.tablewatch.event.Command;
import io.tablewatch.event.Message;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.GroupSql;
import io.tablewatch.jdbc.Transaction;
import io.tablewatch.state.Batch;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

/** Runs {@code converter.postStatement} for the group events of an acknowledged batch, in one transaction. */
record PostStatement(GroupSql statement, Database database, Duration timeout) implements Consumer<Batch> {
    private static final Set<Command> COMMANDS = Set.of(Command.INSERT, Command.UPDATE, Command.DELETE);

    @Override
    public void accept(Batch batch) {
        try (Transaction transaction = database.write(timeout)) {
            for (Message message : batch.messages()) {
                if (COMMANDS.contains(message.change().command())
                        && message.part().number() == message.part().count()) {
                    transaction.execute(statement.bind(
                            batch.origin().groupColumns(), message.change().group()));
                }
            }
            transaction.commit();
        } catch (SQLException e) {
            throw database.failure(
                    DaemonKeys.POST_STATEMENT + " of the watch "
                            + batch.origin().watch(),
                    e);
        }
    }
}
