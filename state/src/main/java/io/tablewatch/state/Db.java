package io.tablewatch.state;

import io.tablewatch.config.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.HandleConsumer;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The one connection to the state file, which threads take in turn. A commit is on disk when it returns. */
final class Db implements AutoCloseable {
    private static final int BUSY_TIMEOUT_MS = 60_000;

    private final Path file;
    private final String identity;
    private final ReentrantLock queue = new ReentrantLock(true);
    private final ReentrantLock turn = new ReentrantLock(true);
    private @Nullable Handle handle;
    private boolean closed;

    Db(Path file) {
        this.file = file;
        try {
            identity = identityOf(StateDirectory.createPrivateFile(file));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** After an error the connection is replaced: on a full disk SQLite ends the transaction, and its driver does not notice. */
    <T> T read(HandleCallback<T, SQLException> work) {
        if (turn.isHeldByCurrentThread()) {
            return urgently(work);
        }
        queue.lock();
        try {
            return urgently(work);
        } finally {
            queue.unlock();
        }
    }

    /** Waits for one other thread at most. A thousand watches would otherwise fill the outbox faster than one sender gets its turns. */
    <T> T urgently(HandleCallback<T, SQLException> work) {
        turn.lock();
        try {
            if (handle == null) {
                handle = connect();
            }
            return work.withHandle(handle);
        } catch (SQLException | JdbiException | UncheckedIOException e) {
            disconnect();
            throw failure(e);
        } finally {
            turn.unlock();
        }
    }

    void urgently(Runnable calls) {
        urgently(open -> {
            calls.run();
            return true;
        });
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

    /** @throws Failure if the file is no longer the one that was opened, so that nothing written would last */
    void requireInPlace() {
        try {
            if (identity.equals(identityOf(file))) {
                return;
            }
        } catch (IOException gone) {
            // Reported below.
        }
        throw Failure.operation(
                file + " was deleted or replaced while it was in use.",
                "Start tablewatch again. Without a state, it sends a full snapshot.");
    }

    @Override
    public void close() {
        turn.lock();
        try {
            closed = true;
            disconnect();
        } finally {
            turn.unlock();
        }
    }

    Failure failure(Exception cause) {
        // The parser of damaged JSON would quote it.
        String reason = cause instanceof UncheckedIOException ? "It is damaged." : Failure.rootReason(cause);
        return Failure.operation(
                        "The state in " + file + " cannot be used: " + reason,
                        reason.matches("(?s).*(damaged|SQLITE_CORRUPT|SQLITE_NOTADB|no such (table|column)).*")
                                ? "Stop tablewatch, delete the files " + file.getFileName()
                                        + "*, and start it: it then sends a full snapshot."
                                : "Nothing is lost. Check the disk's free space and the file's permissions.")
                .causedBy(cause);
    }

    private Handle connect() throws SQLException {
        if (closed) {
            throw new SQLException("It is closed");
        }
        requireInPlace();
        var config = new SQLiteConfig();
        config.setPageSize(16_384);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setBusyTimeout(BUSY_TIMEOUT_MS);
        config.setJournalSizeLimit(64 << 20);
        config.setGetGeneratedKeys(false);
        return Jdbi.open(config.createConnection("jdbc:sqlite:" + file.toUri()));
    }

    private void disconnect() {
        try {
            if (handle != null) {
                handle.getConnection().close();
            }
        } catch (SQLException alreadyBroken) {
            // What was not committed is gone either way.
        }
        handle = null;
    }

    private static String identityOf(Path file) throws IOException {
        return String.valueOf(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    }
}
