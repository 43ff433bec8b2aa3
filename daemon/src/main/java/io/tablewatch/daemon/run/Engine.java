package io.tablewatch.daemon.run;

import static java.util.Objects.requireNonNull;

import io.tablewatch.config.Secrets;
import io.tablewatch.daemon.broker.BrokerAccess;
import io.tablewatch.daemon.broker.EmbeddedBroker;
import io.tablewatch.daemon.broker.History;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.detector.Poll;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.DatabaseKeys;
import io.tablewatch.jdbc.Login;
import io.tablewatch.publisher.Broker;
import io.tablewatch.publisher.JmsSink;
import io.tablewatch.publisher.Publisher;
import io.tablewatch.publisher.PublisherKeys;
import io.tablewatch.publisher.Sink;
import io.tablewatch.publisher.StreamSink;
import io.tablewatch.state.Batch;
import io.tablewatch.state.Outbox;
import io.tablewatch.state.StateDirectory;
import io.tablewatch.state.Store;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** A plan wired up: state, sources, polls and the publisher. Nothing happens until somebody calls them. */
public final class Engine implements AutoCloseable {
    private static final Duration SEND_PATIENCE = Duration.ofSeconds(60);

    private final Plan plan;
    private final Resources resources;
    private final Store store;
    private final Map<Login, Database> databases = new HashMap<>();
    private final Map<String, Poll> polls = new HashMap<>();
    private final Optional<EmbeddedBroker> embedded;
    private final Optional<Broker> broker;
    private final Sink sink;
    private final Publisher publisher;

    /** @param dryRun works on a copy of the state, prints the messages and runs no post statement */
    private Engine(Plan plan, Secrets secrets, OutputStream stdout, boolean dryRun, Resources resources) {
        this.plan = plan;
        this.resources = resources;
        StateDirectory directory = resources.add(
                dryRun || !plan.isDurable() ? StateDirectory.temporary() : StateDirectory.lock(plan.stateDirectory()));
        if (dryRun && plan.isDurable() && Store.existsIn(plan.stateDirectory())) {
            try (Store real = Store.open(plan.stateDirectory())) {
                real.copyTo(directory.path());
            }
        }
        store = resources.add(Store.open(directory.path()));

        Plan.Output output = dryRun ? Plan.Output.STDOUT : plan.output();
        Optional<Broker> access =
                output == Plan.Output.STDOUT ? Optional.empty() : Optional.of(BrokerAccess.of(plan, secrets));
        embedded = access.filter(unused -> output == Plan.Output.EMBEDDED)
                .map(login -> resources.add(
                        new EmbeddedBroker(directory.path().resolve("broker"), login.login(), login.password())));
        broker = embedded.map(EmbeddedBroker::inProcess).or(() -> access);
        sink = resources.add(broker.<Sink>map(this::jmsSink).orElseGet(() -> new StreamSink(stdout)));

        Outbox outbox =
                store.outbox(plan.watches().stream().map(WatchPlan::name).toList());
        long maxOutbox = plan.process().get(PublisherKeys.MAX_OUTBOX_SIZE);
        OptionalInt maxTopics = plan.output() == Plan.Output.STDOUT
                ? OptionalInt.empty()
                : OptionalInt.of(plan.process().get(PublisherKeys.MAX_TOPICS));
        var outlets = new HashMap<String, Publisher.Outlet>();
        for (WatchPlan watch : plan.watches()) {
            Database database = databases.computeIfAbsent(watch.login(), login -> resources.add(new Database(login)));
            var messages = new Poll.Output(watch.routing(), maxTopics, () -> outbox.bytes() >= maxOutbox);
            polls.put(
                    watch.name(),
                    new Poll(
                            watch.watch(),
                            database,
                            store.watch(watch.name()),
                            messages,
                            directory.scratch(),
                            Clock.systemUTC()));
            Optional<Consumer<Batch>> followUp = watch.postStatement()
                    .filter(unused -> !dryRun)
                    .map(sql ->
                            new PostStatement(sql, database, watch.settings().get(DatabaseKeys.QUERY_TIMEOUT)));
            outlets.put(watch.name(), new Publisher.Outlet(watch.publication(), followUp));
        }
        publisher = new Publisher(outbox, store.topics(), sink, outlets);
    }

    public static Engine open(Plan plan, Secrets secrets, OutputStream stdout) {
        return Resources.handOver(resources -> new Engine(plan, secrets, stdout, false, resources));
    }

    /** An engine that prints what {@link #open} would send, and leaves no trace. */
    public static Engine dryRun(Plan plan, Secrets secrets, OutputStream stdout) {
        return Resources.handOver(resources -> new Engine(plan, secrets, stdout, true, resources));
    }

    public Poll poll(WatchPlan watch) {
        return requireNonNull(polls.get(watch.name()));
    }

    /** Sends all that is pending, and follows it up. */
    public void deliver() {
        while (publisher.sendNext()) {
            // Each round sends a batch.
        }
        publisher.followUp();
    }

    public Optional<History> history() {
        return embedded.map(running -> running.history(plan));
    }

    Publisher publisher() {
        return publisher;
    }

    Sink sink() {
        return sink;
    }

    Store store() {
        return store;
    }

    Optional<EmbeddedBroker> embedded() {
        return embedded;
    }

    Optional<Broker> broker() {
        return broker;
    }

    /** Makes running polls fail soon. They lose nothing by it. */
    void cancelPolls() {
        databases.values().forEach(Database::cancelAll);
    }

    @Override
    public void close() {
        resources.close();
    }

    /** Temporary stores share a marker address, or each start would leave one behind on the broker. */
    private JmsSink jmsSink(Broker target) {
        var identity = new JmsSink.Identity(
                "tablewatch-" + store.id(), "tablewatch.marker." + (plan.isDurable() ? store.id() : "temporary"));

        return new JmsSink(target, identity, History.orConfigured(plan), SEND_PATIENCE);
    }
}
