package io.tablewatch.detector;

import io.tablewatch.event.Change;
import io.tablewatch.state.Commit;
import io.tablewatch.state.WatchState;
import io.tablewatch.state.WatchState.Phase;
import io.tablewatch.state.WatchStore;
import java.time.Clock;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** What is known of a watch: its stored state and the map that mirrors it. Every change of either passes here. */
final class Snapshot {
    /** Whether and how the events of a commit are sent. */
    enum Voice {
        SILENT,
        CHANGES,
        SNAPSHOT
    }

    private final Watch watch;
    private final WatchStore store;
    private final Poll.Output output;
    private final Clock clock;
    private final GroupMap map;
    private WatchState state;
    private boolean intact = true;

    /** Finishes or undoes what an earlier process left, and loads the map. */
    Snapshot(Watch watch, WatchStore store, Poll.Output output, Clock clock) {
        this.watch = watch;
        this.store = store;
        this.output = output;
        this.clock = clock;
        this.state = store.recover();
        this.map = GroupMap.load(store, watch.hash());
    }

    WatchState state() {
        return state;
    }

    GroupMap map() {
        return map;
    }

    /** False after a commit that failed: the map may be ahead of the store, and must be loaded again. */
    boolean isIntact() {
        return intact;
    }

    /** Stores a state that has the same groups, unless there is nothing to store. */
    void update(WatchState next, List<WatchStore.Ticket> done) {
        if (!next.equals(state) || !done.isEmpty()) {
            intact = false;
            store.begin(state, OptionalInt.empty()).finish(next, done);
            state = next;
            intact = true;
        }
    }

    /** Starts a new epoch with no groups. Loading the snapshot again clears them away. */
    void reset(List<WatchStore.Ticket> done) {
        update(WatchState.empty(Phase.RESET), done);
        intact = false;
    }

    /**
     * Commits what a decision edits and emits, together with the next state. Returns the number of messages.
     *
     * @param next its row count is replaced by the decision's
     */
    long change(WatchState next, Voice voice, List<WatchStore.Ticket> done, Consumer<Decision> decide) {
        intact = false;
        Commit commit = store.begin(state, output.maxTopics());
        var emitter =
                new Emitter(commit, output.routing(), watch.settings(), next, clock.instant(), voice == Voice.SNAPSHOT);
        Consumer<Change> events = voice == Voice.SILENT ? change -> {} : emitter::emit;
        var decision =
                new Decision(store, map, commit, events, state, next.shape().columns(), watch.ignoreColumns());
        decide.accept(decision);
        emitter.end();
        WatchState after = next.withRows(decision.rows());
        long messages = commit.finish(after, done);
        state = after;
        intact = true;
        return messages;
    }
}
