package io.tablewatch.loader;

import io.tablewatch.config.Failure;
import io.tablewatch.event.Value;
import io.tablewatch.jdbc.Transaction;
import io.tablewatch.jdbc.Trouble;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies events to a target, each exactly once: its position is committed with their rows. Events that come together
 * are written in one transaction. If the target refuses that, they are halved until the one at fault stands alone.
 * Not thread-safe.
 */
public final class Loader {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);

    /** The target has refused a row, and the file says to stop. Nothing of that message is applied or acknowledged. */
    public static final class Stopped extends RuntimeException {
        private final transient Failure failure;

        Stopped(Failure failure) {
            super(failure);
            this.failure = failure;
        }

        public Failure failure() {
            return failure;
        }
    }

    @FunctionalInterface
    private interface Work {
        void run(Transaction transaction, Books books, Position position) throws SQLException;
    }

    private final Target target;
    private final String name;
    private final int maxUnacknowledged;
    private final boolean parks;
    private @Nullable Books opened;

    /**
     * @param name tells this loader's position from that of others in the same database
     * @param maxUnacknowledged the most events that may come again after a crash
     */
    public Loader(Target target, String name, int maxUnacknowledged) {
        this.target = target;
        this.name = name;
        this.maxUnacknowledged = maxUnacknowledged;
        this.parks = target.settings().get(LoaderKeys.ON_ERROR) == LoaderKeys.OnError.PARK;
    }

    /**
     * Returns once each event is applied, parked, or known to have been.
     *
     * @throws Failure if the target cannot be used; the same events may be offered again
     */
    public void apply(List<Event> events) {
        Optional<SQLException> refusal = attempt(events, (transaction, books, position) -> {
            Set<Value> blocked = books.parked.groups(transaction);
            var run = new ArrayList<Step>();
            for (Step step : events.stream()
                    .flatMap(event -> position.take(event).stream())
                    .toList()) {
                if (!run.isEmpty() && !step.event().sharesTableWith(run.get(0).event())) {
                    write(run, transaction, books);
                }
                // A snapshot replaces whatever waits for its groups.
                if (!blocked.isEmpty()
                        && !step.event().is(Event.Flag.SNAPSHOT)
                        && blocked.contains(step.event().group())) {
                    books.parked.add(transaction, step, "It waits behind an earlier message of its group.");
                } else if (run.add(step) && step.event().is(Event.Flag.SNAPSHOT_END)) {
                    write(run, transaction, books);
                }
            }
            write(run, transaction, books);
            position.save(transaction);
        });
        if (refusal.isPresent() && events.size() > 1) {
            apply(events.subList(0, events.size() / 2));
            apply(events.subList(events.size() / 2, events.size()));
        } else if (refusal.isPresent()) {
            park(events.get(0), refusal.get());
        }
    }

    /** Tries the parked messages again, in order for each group. Returns how many are left. */
    public long retry() {
        var blocked = new HashSet<Value>();
        long left = 0;
        for (List<Parked.Entry> page = parkedAfter(0);
                !page.isEmpty();
                page = parkedAfter(page.get(page.size() - 1).step().stamp())) {
            for (Parked.Entry entry : page) {
                if (blocked.contains(entry.step().event().group()) || !retry(entry)) {
                    blocked.add(entry.step().event().group());
                    left++;
                }
            }
        }
        return left;
    }

    private boolean retry(Parked.Entry entry) {
        Step step = entry.step();
        Optional<SQLException> refusal = attempt(List.of(step.event()), (transaction, books, position) -> {
            write(new ArrayList<>(List.of(step)), transaction, books);
            books.parked.remove(transaction, step);
        });
        boolean overdue = entry.since()
                .plus(target.settings().get(LoaderKeys.PARENT_WAIT))
                .isBefore(Instant.now());
        refusal.ifPresent(error -> stopUnlessParking(step.event(), error, overdue));
        return refusal.isEmpty();
    }

    private void park(Event event, SQLException error) {
        stopUnlessParking(event, error, false);
        if (target.database().classify(error) != Trouble.FOREIGN_KEY) {
            LOG.warn("Parked the {} in TABLEWATCH_PARKED: {}", event, Failure.reason(error));
        }
        require(attempt(List.of(), (transaction, books, position) -> {
            for (Step step : position.take(event).stream().toList()) {
                books.parked.add(transaction, step, Failure.reason(error));
            }
            position.save(transaction);
        }));
    }

    private void stopUnlessParking(Event event, SQLException error, boolean overdue) {
        boolean mayPass =
                error instanceof Refusal.Collision || target.database().classify(error) == Trouble.FOREIGN_KEY;
        if (!parks && (overdue || !mayPass)) {
            throw new Stopped(
                    Failure.operation(
                            "The target refuses the " + event + ": " + Failure.reason(error),
                            "Nothing is lost. Correct the target and start again; or set load.onError=park, and TABLEWATCH_PARKED names the group."));
        }
    }

    private List<Parked.Entry> parkedAfter(long stamp) {
        var page = new ArrayList<Parked.Entry>();
        require(attempt(
                List.of(), (transaction, books, position) -> page.addAll(books.parked.after(transaction, stamp))));
        return page;
    }

    private void write(List<Step> run, Transaction transaction, Books books) throws SQLException {
        if (!run.isEmpty()) {
            new TableWriter(target, transaction, books, run.get(0)).apply(run);
            Step last = run.get(run.size() - 1);
            if (last.event().is(Event.Flag.SNAPSHOT_END)) {
                books.parked.removeBefore(transaction, last);
            }
            run.clear();
        }
    }

    /** Runs the work in one transaction, after the DDL that the events need, which some databases commit. Returns a refusal of data. */
    private Optional<SQLException> attempt(List<Event> events, Work work) {
        try (Transaction transaction = target.begin()) {
            if (opened == null) {
                opened = new Books(transaction, target.schema().orElse(""), name);
            }
            Event previous = null;
            for (Event event : events) {
                if (previous == null || !event.sharesTableWith(previous)) {
                    opened.tableOf(event, transaction);
                }
                previous = event;
            }
            work.run(transaction, opened, new Position(opened.positions, transaction, name, maxUnacknowledged));
            transaction.commit();
            return Optional.empty();
        } catch (SQLException error) {
            Trouble trouble = error instanceof Refusal
                    ? Trouble.BAD_DATA
                    : target.database().classify(error);
            if (trouble == Trouble.BAD_DATA || trouble == Trouble.FOREIGN_KEY) {
                return Optional.of(error);
            }
            opened = null; // A change to a table may be the cause.

            throw target.database().failure("Loading", error);
        }
    }

    private void require(Optional<SQLException> refusal) {
        if (refusal.isPresent()) {
            throw target.database().failure("Loading", refusal.get());
        }
    }
}
