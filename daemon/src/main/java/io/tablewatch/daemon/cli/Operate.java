package io.tablewatch.daemon.cli;

import static java.util.stream.Collectors.joining;

import io.tablewatch.config.Failure;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.publisher.Channel;
import io.tablewatch.router.Nodes;
import io.tablewatch.state.Request;
import io.tablewatch.state.StateKeys;
import io.tablewatch.state.Store;
import io.tablewatch.state.WatchState;
import io.tablewatch.state.WatchStore;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** The commands that act on the store, whether or not a daemon runs. */
final class Operate implements AutoCloseable {
    private final Plan plan;
    private final Terminal terminal;
    private final Store store;

    private Operate(Plan plan, Terminal terminal) {
        if (!plan.isDurable()) {
            throw plan.process()
                    .failure(
                            StateKeys.DURABLE,
                            "is false, so no state is kept to act on.",
                            "Restart the daemon instead.");
        }
        if (!Store.existsIn(plan.stateDirectory())) {
            throw Failure.configuration(
                    "There is no state in " + plan.stateDirectory() + ".",
                    "Nothing has been polled yet: use tablewatch run or once.");
        }
        this.plan = plan;
        this.terminal = terminal;
        this.store = Store.open(plan.stateDirectory());
    }

    static int on(Path file, Terminal terminal, Consumer<Operate> command) {
        try (var operate = new Operate(terminal.plan(file), terminal)) {
            command.accept(operate);
            return Exit.DONE;
        }
    }

    void request(Request request, Optional<String> name, Optional<String> node) {
        WatchPlan watch = plan.watch(name);
        node.ifPresent(id -> requireServed(id, watch));
        WatchStore stored = store.watch(watch.name());
        WatchState state = stored.state();
        if (request == Request.RELEASE
                && !state.awaitsRelease()
                && state.parking().groups() == 0) {
            terminal.say("The watch " + watch.name() + " holds nothing back.");
        } else {
            stored.request(request, node);
            terminal.say(
                    "Asked the watch %s to %s. A running daemon starts at once; otherwise the next run or once does it."
                            .formatted(watch.name(), request.name().toLowerCase(Locale.ROOT)));
        }
    }

    /** With neither a watch nor a channel, every watch. */
    void pause(boolean paused, Optional<String> name, Optional<String> channel) {
        String verb = paused ? "Paused" : "Resumed";
        if (channel.isPresent()) {
            if (name.isPresent()
                    || plan.channels().keySet().stream()
                            .noneMatch(known -> known.name().equalsIgnoreCase(channel.get()))) {
                throw Failure.configuration(
                        "Give --channel one of the file's channels, and no watch.",
                        plan.channels().keySet().stream().map(Channel::name).collect(joining(", ", "They are: ", ".")));
            }
            store.setPaused(Store.Pausable.CHANNEL, channel.get(), paused);
            terminal.say(verb + " the channel " + channel.get() + ".");
            return;
        }
        for (WatchPlan watch : watches(name)) {
            store.setPaused(Store.Pausable.WATCH, watch.name(), paused);
            terminal.say(verb + " the watch " + watch.name() + ".");
        }
    }

    void status(Optional<String> name) {
        for (WatchPlan watch : watches(name)) {
            WatchState state = store.watch(watch.name()).state();
            terminal.say("watch %s: %s%s, %s messages to send"
                    .formatted(
                            watch.name(),
                            describe(state),
                            store.isPaused(Store.Pausable.WATCH, watch.name()) ? ", paused" : "",
                            store.outbox(List.of(watch.name())).backlog().messages()));
            if (state.parking().groups() > 0) {
                terminal.say("  parked groups: " + state.parking().groups());
                state.parking().listed().forEach(group -> terminal.say("    " + EventText.printable(group)));
            }
        }
        plan.channels().keySet().stream()
                .filter(channel -> !channel.enabled() || store.isPaused(Store.Pausable.CHANNEL, channel.name()))
                .forEach(channel ->
                        terminal.say("channel " + channel.name() + (channel.enabled() ? ": paused" : ": disabled")));
    }

    @Override
    public void close() {
        store.close();
    }

    private List<WatchPlan> watches(Optional<String> name) {
        return name.isPresent() ? List.of(plan.watch(name)) : plan.watches();
    }

    private void requireServed(String id, WatchPlan watch) {
        Nodes nodes = plan.topology().nodes();
        boolean known = nodes.areSelected()
                || nodes.current().stream().anyMatch(node -> node.id().equals(id));
        if (id.isEmpty() || !known || watch.routes().routers().isEmpty()) {
            throw Failure.configuration(
                    "The watch " + watch.name() + " is routed to no node " + id + ".",
                    "Give a node's id as the file spells it.");
        }
    }

    private static String describe(WatchState state) {
        return switch (state.phase()) {
            case NEW, RESET -> "not polled yet";
            case AWAITED, DROPPED -> "waiting for its table";
            case PRESENT ->
                state.rows() + " rows"
                        + state.hold()
                                .map(since ->
                                        ", held by the delete guard since " + since.truncatedTo(ChronoUnit.SECONDS))
                                .orElse("")
                        + (state.inDoubt() ? ", held because its table may have been dropped" : "");
        };
    }
}
