package io.tablewatch.daemon.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tablewatch.config.Failure;
import io.tablewatch.config.Settings;
import io.tablewatch.daemon.plan.DaemonKeys;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.detector.Outcome;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the daemon measures, served in Prometheus' text format. No metric holds a row's value. */
final class Metrics implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Metrics.class);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<String, Timer> polls = new HashMap<>();
    private final Optional<HttpServer> server;

    Metrics(Plan plan) {
        plan.watches()
                .forEach(watch -> polls.put(
                        watch.name(),
                        Timer.builder("tablewatch.poll.duration")
                                .description("From the start of a poll until its events are in the outbox")
                                .tag("watch", watch.name())
                                .register(registry)));
        server = listen(plan.process());
    }

    /** A poll that was paused did not take place. */
    void polled(WatchPlan watch, Outcome outcome, Duration took) {
        if (!(outcome instanceof Outcome.Paused)) {
            requireNonNull(polls.get(watch.name())).record(took);
        }
    }

    @Override
    public void close() {
        server.ifPresent(running -> running.stop(0));
        registry.close();
    }

    private Optional<HttpServer> listen(Settings process) {
        OptionalInt port = process.get(DaemonKeys.HTTP_PORT);
        if (port.isEmpty()) {
            return Optional.empty();
        }
        String host = process.get(DaemonKeys.HTTP_HOST);
        try {
            HttpServer http = HttpServer.create(new InetSocketAddress(host, port.getAsInt()), 0);
            http.createContext("/metrics", this::scrape);
            http.setExecutor(Executors.newCachedThreadPool(BasicThreadFactory.builder()
                    .namingPattern("http-%d")
                    .daemon(true)
                    .build()));
            http.start();
            LOG.info("Metrics are at http://{}:{}/metrics.", host, port.getAsInt());
            return Optional.of(http);
        } catch (IOException e) {
            var failure = Failure.configuration(
                    "Metrics cannot be served on " + host + ":" + port.getAsInt() + ": " + Failure.reason(e),
                    "Set http.host and http.port to a free address, or http.port to off.");
            if (process.isOwn(DaemonKeys.HTTP_PORT) || process.isOwn(DaemonKeys.HTTP_HOST)) {
                throw failure.causedBy(e);
            }
            LOG.warn("{}", failure.getMessage());
            return Optional.empty();
        }
    }

    private void scrape(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] text = registry.scrape().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(200, text.length);
            exchange.getResponseBody().write(text);
        }
    }
}
