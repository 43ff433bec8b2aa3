package io.tablewatch.daemon.run;

import io.tablewatch.detector.Outcome;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the outcomes of one watch's polls: changes and news, but not each quiet poll. */
public final class Report {
    private static final Logger LOG = LoggerFactory.getLogger(Report.class);

    private final String watch;
    private final Health health;
    private boolean first = true;

    public Report(String watch) {
        this.watch = watch;
        this.health = new Health("Watch " + watch, Duration.ofMinutes(1));
    }

    /** Returns how long to back off: zero unless the poll failed. */
    public Duration of(Outcome outcome, Duration took) {
        if (outcome instanceof Outcome.Completed done) {
            if (done.parked() == 0) {
                health.succeeded();
            } else {
                health.stalled("a rule fails on " + done.parked()
                        + " groups, which are parked. tablewatch status lists them.");
            }
            LOG.atLevel(first || done.messages() > 0 ? org.slf4j.event.Level.INFO : org.slf4j.event.Level.DEBUG)
                    .log(
                            "Watch {}: {} rows read, {} events, {} ms.",
                            watch,
                            done.rows(),
                            done.messages(),
                            took.toMillis());
            first = false;
        } else if (outcome instanceof Outcome.Waiting waiting) {
            health.stalled("waiting for the table. " + waiting.reason());
        } else if (outcome instanceof Outcome.Held held) {
            health.stalled(
                    "held by the delete guard: %s of %s rows have vanished. Nothing is sent until they are back%s. To send the deletions now, run: tablewatch release FILE %s"
                            .formatted(
                                    held.missingRows(),
                                    held.storedRows(),
                                    held.until()
                                            .map(time -> ", or until " + time.truncatedTo(ChronoUnit.SECONDS))
                                            .orElse(""),
                                    watch));
        } else if (outcome instanceof Outcome.Paused paused) {
            health.stalled(
                    switch (paused.reason()) {
                        case BY_OPERATOR -> "paused until tablewatch resume.";
                        case OUTBOX_FULL ->
                            "paused, because its channel has reached mom.maxOutboxSize. Nothing is lost; polling goes on as it drains.";
                    });
        } else if (outcome instanceof Outcome.Failed failed) {
            return health.failed(failed.failure());
        }
        return Duration.ZERO;
    }

    Duration ofUnforeseen(Throwable error) {
        return health.failed(error);
    }
}
