package io.tablewatch.detector;

import io.tablewatch.jdbc.Isolation;
import io.tablewatch.jdbc.Transaction;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The source's transaction for one commit. It is begun when it is first asked for, unless a scan has begun it. */
final class Lease implements Supplier<Transaction>, AutoCloseable {
    private final Source source;
    private @Nullable Transaction transaction;

    Lease(Source source) {
        this.source = source;
    }

    /** Begins it so that all its statements see one moment. */
    Transaction inOneSnapshot() {
        transaction = source.begin(Optional.of(Isolation.REPEATABLE_READ));
        return transaction;
    }

    @Override
    public Transaction get() {
        if (transaction == null) {
            transaction = source.begin();
        }
        return transaction;
    }

    /** May be repeated. */
    @Override
    public void close() {
        if (transaction != null) {
            transaction.close();
            transaction = null;
        }
    }
}
