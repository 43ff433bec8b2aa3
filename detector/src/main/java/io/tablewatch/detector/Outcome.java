package io.tablewatch.detector;

import io.tablewatch.config.Failure;
import java.time.Instant;
import java.util.Optional;

/** How a poll ended. Only {@link Completed} can have found changes. */
public sealed interface Outcome {

    /** @param messages how many went into the outbox */
    record Completed(long rows, long messages) implements Outcome {}

    /** The table is not there, and nothing of it is remembered. */
    record Waiting(String reason) implements Outcome {}

    /** The delete guard holds the poll back, {@code until} a time or for ever. */
    record Held(long missingRows, long storedRows, Optional<Instant> until) implements Outcome {}

    /** The outbox is full, so the source was not read. */
    record Paused() implements Outcome {}

    /** Nothing is lost: the next good poll finds the same changes. */
    record Failed(Failure failure) implements Outcome {}
}
