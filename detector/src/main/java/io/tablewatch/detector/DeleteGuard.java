package io.tablewatch.detector;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Holds back a mass deletion, which is more often a reload in progress than the truth. */
public record DeleteGuard(int percent, int minRows, Duration patience) {
    public static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

    /** Once it holds, only {@code minRows} counts: a reload that is 60% done is no reason to delete the rest. */
    boolean holds(long missing, long stored, Optional<Instant> heldSince, Instant now) {
        boolean tooMany = missing >= Math.max(1, minRows)
                && percent < 100
                && (heldSince.isPresent() || missing * 100 > stored * percent);
        return tooMany && Duration.between(heldSince.orElse(now), now).compareTo(patience) < 0;
    }

    Optional<Instant> endOfHold(Instant heldSince) {
        return patience.equals(FOREVER) ? Optional.empty() : Optional.of(heldSince.plus(patience));
    }
}
