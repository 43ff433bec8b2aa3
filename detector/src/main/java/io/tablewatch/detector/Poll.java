package io.tablewatch.detector;

import io.tablewatch.config.Failure;
import io.tablewatch.detector.Snapshot.Voice;
import io.tablewatch.event.Command;
import io.tablewatch.event.Routing;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.ResultColumn;
import io.tablewatch.jdbc.Transaction;
import io.tablewatch.state.Request;
import io.tablewatch.state.WatchState;
import io.tablewatch.state.WatchState.Phase;
import io.tablewatch.state.WatchState.Shape;
import io.tablewatch.state.WatchStore;
import io.tablewatch.state.WatchStore.Ticket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Polls one watch: serves operators' requests, scans, guards, decides and commits. Quartz, {@code once} and the tests
 * all call {@link #run}, which blocks and never overlaps itself.
 *
 * <p>It cannot see what happens between two polls: those changes merge, and one that is undone is missed.
 */
public final class Poll {
    /**
     * Where the messages go.
     *
     * @param maxTopics empty where topics cost nothing
     * @param isFull whether the outbox has reached its limit
     */
    public record Output(Routing routing, OptionalInt maxTopics, BooleanSupplier isFull) {}

    private final Watch watch;
    private final Source source;
    private final WatchStore store;
    private final Output output;
    private final Path scratch;
    private final Clock clock;
    private @Nullable Snapshot loaded;

    /** @param scratch a directory for staged rows */
    public Poll(Watch watch, Database database, WatchStore store, Output output, Path scratch, Clock clock) {
        this.watch = watch;
        this.source = new Source(watch, database);
        this.store = store;
        this.output = output;
        this.scratch = scratch;
        this.clock = clock;
    }

    /** Tries a watch's statements and columns for the price of a row each, and touches no state. */
    public static Shape check(Watch watch, Database database) {
        var source = new Source(watch, database);
        try (Transaction transaction = source.begin()) {
            List<ResultColumn> detected = transaction.describe(source.detectStatement(transaction));
            return source.shape(transaction, detected, source.grouping(detected), false);
        } catch (SQLException e) {
            throw source.failure(e);
        }
    }

    /** Whether a poll has ever read the source with the watch's present definition. */
    public boolean isProven() {
        return store.state().shape().definition().equals(source.definition());
    }

    public synchronized Outcome run() {
        try {
            if (output.isFull().getAsBoolean()) {
                return new Outcome.Paused();
            }
            List<Ticket> tickets = store.requests();
            long resent = restart(only(tickets, Request.RESET), only(tickets, Request.RESEND));
            Outcome outcome = read(only(tickets, Request.RELEASE), Optional.empty());
            return outcome instanceof Outcome.Completed done
                    ? new Outcome.Completed(done.rows(), done.messages() + resent)
                    : outcome;
        } catch (Failure failure) {
            source.forget();
            return new Outcome.Failed(failure);
        }
    }

    private Snapshot snapshot() {
        if (loaded == null || !loaded.isIntact()) {
            loaded = null; // Two maps might not fit in the heap.
            loaded = new Snapshot(watch, store, output, clock);
        }
        return loaded;
    }

    /** Serves resets and resends, neither of which needs the source. Returns the number of messages. */
    private long restart(List<Ticket> resets, List<Ticket> resends) {
        List<Ticket> both = Stream.concat(resets.stream(), resends.stream()).toList();
        if (both.isEmpty()) {
            return 0;
        }
        Snapshot snapshot = snapshot();
        WatchState state = snapshot.state();
        if (!resets.isEmpty() || state.shape().equals(Shape.UNKNOWN)) {
            snapshot.reset(both);
            return 0;
        }
        return snapshot.change(state, Voice.SNAPSHOT, resends, decision -> {
            decision.repeat(snapshot.map().slots());
            if (state.rows() == 0) {
                decision.table(state.phase() == Phase.DROPPED ? Command.DROP : Command.CREATE);
            }
        });
    }

    /** @param resizedBefore what a first read found resized, if this is the second, which must confirm it */
    private Outcome read(List<Ticket> releases, Optional<BitSet> resizedBefore) {
        Snapshot snapshot = snapshot();
        BitSet resized;
        try (Transaction transaction = source.begin();
                Reading reading = Reading.of(watch, source, transaction, snapshot, scratch)) {
            resized = source.readsSnapshot() ? new BitSet() : reading.tally().resized();
            if (resized.isEmpty() || resizedBefore.isPresent()) {
                resizedBefore.ifPresent(resized::andNot);
                BitSet unconfirmed = resized;
                if (watch.meat().isEmpty()) {
                    transaction.close();
                }
                return guard(reading.tally().missingRows(), releases)
                        .orElseGet(() -> commit(reading, unconfirmed, transaction, releases));
            }
        } catch (SQLException error) {
            source.forget();
            return source.absence(error, snapshot.state())
                    .map(absence -> absent(absence, error, releases))
                    .orElseThrow(() -> source.failure(error));
        }
        return read(releases, Optional.of(resized));
    }

    private Outcome commit(Reading reading, BitSet unconfirmed, Transaction transaction, List<Ticket> releases) {
        Snapshot snapshot = snapshot();
        WatchState state = snapshot.state();
        Tally tally = reading.tally();
        WatchState next = state.with(Phase.PRESENT, reading.shape());
        boolean altered = state.phase() == Phase.PRESENT
                && !Columns.same(state.shape().columns(), reading.shape().columns());
        boolean created = state.phase() == Phase.AWAITED
                || state.phase() == Phase.DROPPED
                || (state.phase() != Phase.PRESENT && tally.rows() == 0);
        // Other meat columns concern every group, whatever its digest says.
        boolean everyGroup = altered && watch.meat().isPresent();

        BitSet vanished = tally.vanished();
        int[] differing = Arrays.stream(everyGroup ? tally.present() : reading.differing())
                .filter(slot -> !unconfirmed.get(slot))
                .toArray();
        vanished.andNot(unconfirmed);
        if (!created && !altered && tally.trusted() && differing.length == 0 && vanished.isEmpty()) {
            snapshot.update(next, releases);
            return new Outcome.Completed(tally.rows(), 0);
        }
        long messages = snapshot.change(next, voice(state.phase()), releases, decision -> {
            if (created || altered) {
                decision.table(created ? Command.CREATE : Command.ALTER);
            }
            decision.compare(differing, tally, watch.meat().map(unused -> group -> source.meatOf(transaction, group)));
            transaction.close();
            decision.remove(vanished, Command.DELETE);
            if (altered || !tally.trusted()) {
                decision.postpone(unconfirmed);
            }
        });
        return new Outcome.Completed(tally.rows(), messages);
    }

    private Voice voice(Phase phase) {
        return switch (phase) {
            case NEW -> watch.settings().get(DetectorKeys.IGNORE_EXISTING) ? Voice.SILENT : Voice.SNAPSHOT;
            case RESET, AWAITED -> Voice.SNAPSHOT;
            case PRESENT, DROPPED -> Voice.CHANGES;
        };
    }

    private Outcome absent(Source.Absence absence, SQLException error, List<Ticket> releases) {
        Snapshot snapshot = snapshot();
        WatchState state = snapshot.state();
        if (state.phase() != Phase.PRESENT) {
            snapshot.update(
                    state.with(state.phase() == Phase.DROPPED ? Phase.DROPPED : Phase.AWAITED, state.shape()),
                    releases);
            return new Outcome.Waiting(Failure.reason(error));
        }
        if (absence == Source.Absence.IN_DOUBT && !isReleased(releases)) {
            snapshot.update(state.doubting(), releases);
            throw Failure.operation(
                    "The table is missing or forbidden, and the database does not tell which: " + Failure.reason(error),
                    "Nothing is sent until it is back. If it was dropped, run: tablewatch release FILE "
                            + watch.name());
        }
        return guard(state.rows(), releases).orElseGet(() -> {
            long messages =
                    snapshot.change(state.with(Phase.DROPPED, state.shape()), Voice.CHANGES, releases, decision -> {
                        decision.remove(snapshot.map().slots(), Command.DROP);
                        if (state.rows() == 0) {
                            decision.table(Command.DROP);
                        }
                    });
            return new Outcome.Completed(0, messages);
        });
    }

    /** The outcome of a poll that must be held. */
    private Optional<Outcome> guard(long missingRows, List<Ticket> releases) {
        WatchState state = snapshot().state();
        Instant now = clock.instant();
        if (isReleased(releases) || !watch.guard().holds(missingRows, state.rows(), state.hold(), now)) {
            return Optional.empty();
        }
        WatchState held = state.holdingSince(state.hold().orElse(now));
        snapshot().update(held, releases);
        return Optional.of(
                new Outcome.Held(missingRows, state.rows(), held.hold().flatMap(watch.guard()::endOfHold)));
    }

    /** A release answers a hold that the operator has seen; it is no permit for one that comes later. */
    private boolean isReleased(List<Ticket> releases) {
        return !releases.isEmpty() && snapshot().state().awaitsRelease();
    }

    private static List<Ticket> only(List<Ticket> tickets, Request request) {
        return tickets.stream().filter(ticket -> ticket.request() == request).toList();
    }
}
