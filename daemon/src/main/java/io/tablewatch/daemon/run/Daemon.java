package io.tablewatch.daemon.run;

import io.tablewatch.config.Failure;
import io.tablewatch.config.Problems;
import io.tablewatch.config.Secrets;
import io.tablewatch.daemon.broker.BrokerAccess;
import io.tablewatch.daemon.broker.EmbeddedBroker;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.detector.Outcome;
import io.tablewatch.publisher.Subscriber;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An engine that runs by itself: polls on schedule and on request, and delivers as it goes. */
public final class Daemon implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final Duration REQUEST_CHECK = Duration.ofMillis(500);
    private static final Duration IDLE_CHECK = Duration.ofSeconds(2);

    private final Plan plan;
    private final Resources resources;
    private final Engine engine;
    private final Metrics metrics;
    private final Worker sender;
    private final CompletableFuture<PollScheduler> scheduler = new CompletableFuture<>();
    private final CompletableFuture<Failure> fatalFailure = new CompletableFuture<>();
    private final Map<String, Long> seenRequests = new HashMap<>();

    private Daemon(Plan plan, Secrets secrets, OutputStream stdout, Resources resources) {
        this.plan = plan;
        this.resources = resources;
        engine = resources.add(Engine.open(plan, secrets, stdout));
        metrics = resources.add(new Metrics(plan));
        connect();
        readNodes();
        engine.embedded().ifPresent(broker -> {
            broker.listen(plan.process());
            LOG.info("The embedded broker is at {}.", BrokerAccess.describe(plan));
        });
        engine.history()
                .ifPresent(history -> resources.add(Worker.of("History", Duration.ofSeconds(10), history::trim)));

        Worker followUps = resources.add(Worker.of("Follow-up", IDLE_CHECK, engine::followUp));
        sender = resources.add(new Worker("Delivery", REQUEST_CHECK, () -> {
            boolean sent = engine.dispatcher().round(this::notDelivered);
            if (sent) {
                followUps.wake();
            }
            return sent;
        }));
        scheduler.complete(resources.add(new PollScheduler(plan.watches(), engine, this::polled)));
        resources.add(Worker.of("Requests", REQUEST_CHECK, () -> {
            if (isViable()) {
                serveRequests();
            }
        }));
        plan.watches().stream()
                .flatMap(watch -> watch.alertTopic().stream())
                .distinct()
                .forEach(this::listenForAlerts);
        LOG.info("Started {} watch{}.", plan.watches().size(), plan.watches().size() == 1 ? "" : "es");
    }

    /** A database or broker that is down does not stop it from starting: it is waited for. */
    public static Daemon start(Plan plan, Secrets secrets, OutputStream stdout) {
        return Resources.handOver(resources -> new Daemon(plan, secrets, stdout, resources));
    }

    /**
     * Completes if standard output, the state file or the embedded broker is gone, or if the first poll of a new or edited watch fails in a way that only another edit can cure. It has been
     * logged. A watch that has worked as it is defined is retried instead, whatever goes wrong.
     */
    public CompletableFuture<Failure> fatalFailure() {
        return fatalFailure;
    }

    /** Stops polling, then delivers what is pending for a bounded time. The rest waits for the next start. */
    @Override
    public void close() {
        resources.close();
    }

    private void connect() {
        try {
            engine.connect();
        } catch (Failure failure) {
            if (failure.kind() == Failure.Kind.CONFIGURATION) {
                throw failure;
            }
            // The sender tries again, and reports it.
        }
    }

    /** So that nodes can log in before the first poll. If it fails, that poll says so. */
    private void readNodes() {
        plan.nodeSource()
                .ifPresent(login -> new Problems().attempt(() -> {
                    plan.topology().nodes().refresh(engine.databases().of(login));
                    return true;
                }));
    }

    private void notDelivered(Failure failure) {
        if (plan.output() == Plan.Output.STDOUT) {
            fatalFailure.complete(failure);
        }
    }

    private void polled(WatchPlan watch, Outcome outcome, Duration took, boolean first) {
        metrics.polled(watch, outcome, took);
        if (!(outcome instanceof Outcome.Completed done) || done.messages() > 0) {
            sender.wake();
        }
        if (outcome instanceof Outcome.Completed) {
            plan.watches().stream().filter(other -> other.follows(watch)).forEach(this::request);
        } else if (first
                && outcome instanceof Outcome.Failed failed
                && failed.failure().kind() == Failure.Kind.CONFIGURATION
                && !engine.poll(watch).isProven()) {
            fatalFailure.complete(failed.failure());
        }
    }

    /** A daemon that has lost its state file or its embedded broker must not go on looking alive. */
    private boolean isViable() {
        try {
            engine.store().requireInPlace();
            engine.embedded().ifPresent(EmbeddedBroker::requireRunning);
            return true;
        } catch (Failure lost) {
            if (!fatalFailure.isDone()) {
                LOG.error("{}", lost.getMessage());
            }
            fatalFailure.complete(lost);
            return false;
        }
    }

    /** Each request starts one poll; if that fails, the watch's own retries serve it. */
    private void serveRequests() {

        engine.store().latestRequests().forEach((watch, latest) -> {
            if (!latest.equals(seenRequests.put(watch, latest))) {
                scheduler.join().request(watch);
            }
        });
    }

    /** An alert may have been missed while the connection was down, so regaining it counts as one. */
    private void listenForAlerts(String topic) {
        Subscriber alerts = resources.add(Subscriber.live(engine.broker().orElseThrow(), topic));
        Runnable pollAll = () -> plan.watches().stream()
                .filter(watch -> watch.alertTopic().equals(Optional.of(topic)))
                .forEach(this::request);
        var attempted = new AtomicBoolean();
        resources.add(Worker.of("Alerts", Duration.ZERO, () -> {
            boolean again = attempted.getAndSet(true);
            if (alerts.open()) {
                LOG.info("Listening for alerts on {}.", topic);
                if (again) {
                    pollAll.run();
                }
            }
            alerts.receive(REQUEST_CHECK, Long.MAX_VALUE, messages -> pollAll.run());
        }));
    }

    private void request(WatchPlan watch) {
        scheduler.join().request(watch.name());
    }
}
