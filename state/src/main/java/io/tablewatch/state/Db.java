package io.tablewatch.state;

import io.tablewatch.config.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.HandleConsumer;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;

/** The one connection to the state file, which threads take in turn. A commit is on disk when it returns. */
final class Db implements AutoCloseable {
    private static final int BUSY_TIMEOUT_MS = 60_000;

    private final Path file;
    private final Handle handle;
    private final ReentrantLock turn = new ReentrantLock(true);

    Db(Path file) {
        this.file = file;
        var config = new SQLiteConfig();
        config.setPageSize(16_384);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setBusyTimeout(BUSY_TIMEOUT_MS);
        config.setJournalSizeLimit(64 << 20);
        config.setGetGeneratedKeys(false);
        try {
            handle = Jdbi.open(config.createConnection(
                    "jdbc:sqlite:" + StateDirectory.createPrivateFile(file).toUri()));
        } catch (SQLException | IOException | JdbiException e) {
            throw failure(e);
        }
    }

    <T> T read(HandleCallback<T, SQLException> work) {
        turn.lock();
        try {
            return work.withHandle(handle);
        } catch (SQLException | JdbiException e) {
            throw failure(e);
        } finally {
            turn.unlock();
        }
    }

    <T> T inTransaction(HandleCallback<T, SQLException> work) {
        return read(open -> open.inTransaction(work));
    }

    void write(HandleConsumer<SQLException> work) {
        inTransaction(open -> {
            work.useHandle(open);
            return true;
        });
    }

    /** A transaction that a power cut may undo, as a whole, until the next {@link #write} has returned. */
    void writeUnsynced(HandleConsumer<SQLException> work) {
        read(open -> {
            open.execute("PRAGMA synchronous = NORMAL");
            try {
                open.useTransaction(work);
            } finally {
                open.execute("PRAGMA synchronous = FULL");
            }
            return true;
        });
    }

    @Override
    public void close() {
        read(open -> {
            open.close();
            return true;
        });
    }

    private Failure failure(Exception cause) {
        return Failure.operation(
                        "The state in " + file + " cannot be used: " + Failure.rootReason(cause),
                        "Check the disk's free space and the file's permissions. If the file is damaged, restore a"
                                + " backup, or delete the directory to start again with a full snapshot.")
                .causedBy(cause);
    }
}
