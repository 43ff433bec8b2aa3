package io.tablewatch.daemon.run;

import io.tablewatch.config.Failure;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows one recurring task: logs each change in how it fares once, and says how long to back off. */
public final class Health {
    private static final Logger LOG = LoggerFactory.getLogger(Health.class);
    private static final Duration FIRST_RETRY = Duration.ofMillis(500);

    private final String task;
    private final Duration longestRetry;
    private String complaint = "";
    private int failures;

    public Health(String task, Duration longestRetry) {
        this.task = task;
        this.longestRetry = longestRetry;
    }

    public void succeeded() {
        if (failures > 0) {
            LOG.info("{}: working again.", task);
        }
        complaint = "";
        failures = 0;
    }

    /** For a state that is no error, but keeps changes from flowing. */
    void stalled(String reason) {
        if (!reason.equals(complaint)) {
            LOG.warn("{}: {}", task, reason);
        }
        complaint = reason;
        failures = 0;
    }

    /** Returns the time to wait before the next attempt. Only a bug is shown with its stack trace. */
    public Duration failed(Throwable error) {
        String reason = error instanceof Failure ? String.valueOf(error.getMessage()) : unforeseen(error);
        // Drivers number their connections, which would make every retry news.
        String gist = reason.replaceAll("\\d+", "");
        if (!gist.equals(complaint)) {
            LOG.error(
                    "{}: {}",
                    task,
                    reason,
                    error instanceof Failure || error instanceof OutOfMemoryError ? null : error);
        }
        complaint = gist;
        Duration doubled = FIRST_RETRY.multipliedBy(1L << Math.min(failures++, 20));
        return doubled.compareTo(longestRetry) < 0 ? doubled : longestRetry;
    }

    public static String unforeseen(Throwable error) {
        return error instanceof OutOfMemoryError
                ? "Out of memory. Raise -Xmx in JAVA_OPTS; nothing is lost."
                : "This is a bug in tablewatch; please report it.";
    }
}
