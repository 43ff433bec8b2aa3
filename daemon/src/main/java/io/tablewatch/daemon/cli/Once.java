package io.tablewatch.daemon.cli;

import io.tablewatch.config.Failure;
import io.tablewatch.daemon.broker.History;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.daemon.run.Engine;
import io.tablewatch.daemon.run.Report;
import io.tablewatch.detector.Outcome;
import io.tablewatch.publisher.StreamSink;
import java.time.Duration;
import java.time.Instant;

/** {@code once}: a failure of one watch, or of the broker, keeps no other watch from being polled. */
final class Once {
    private Once() {}

    private static void explain(String line) {
        System.err.println(EventText.printable(line));
    }

    /** A failure is reported by the delivery at the end. */
    private static boolean delivers(Engine engine) {
        try {
            engine.deliver();
            return true;
        } catch (Failure failure) {
            return false;
        }
    }

    static int run(Plan plan, Terminal terminal, boolean dryRun) {
        try (Engine engine = dryRun
                ? Engine.dryRun(plan, Logging.SECRETS, new StreamSink(terminal.out()), Once::explain)
                : Engine.open(plan, Logging.SECRETS, terminal.out())) {
            int exit = Exit.DONE;
            for (WatchPlan watch : plan.watches()) {
                Instant start = Instant.now();
                Outcome outcome = engine.poll(watch).run();
                if (outcome.equals(new Outcome.Paused(Outcome.Paused.Reason.OUTBOX_FULL)) && delivers(engine)) {
                    outcome = engine.poll(watch).run();
                }
                new Report(watch.name()).of(outcome, Duration.between(start, Instant.now()));
                if (outcome instanceof Outcome.Failed failed) {
                    exit = Math.max(exit, Exit.of(failed.failure()));
                }
            }
            try {
                engine.deliver();
                engine.history().ifPresent(History::trim);
                return exit;
            } catch (Failure failure) {
                return Math.max(exit, Exit.reporting(failure));
            }
        }
    }
}
