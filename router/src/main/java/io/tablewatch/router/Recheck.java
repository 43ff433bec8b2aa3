package io.tablewatch.router;

import java.time.Duration;

/**
 * When to place all rows again under a rule that reads unknown tables. That happens at every poll while it is cheap,
 * and otherwise takes about a tenth of the time.
 */
final class Recheck {
    private static final long CHEAP_NANOS = Duration.ofMillis(500).toNanos();
    private static final int PAUSE_FACTOR = 10;

    private long due = System.nanoTime();
    private long started;

    boolean isDue() {
        return System.nanoTime() - due >= 0;
    }

    void start() {
        started = System.nanoTime();
    }

    void end() {
        long now = System.nanoTime();
        due = now + PAUSE_FACTOR * Math.max(0, now - started - CHEAP_NANOS);
    }
}
