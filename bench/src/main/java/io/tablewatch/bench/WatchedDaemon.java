package io.tablewatch.bench;

import io.tablewatch.publisher.Broker;
import io.tablewatch.testkit.ExternalBroker;
import io.tablewatch.testkit.Processes;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The real daemon, started by the checkout's launcher, which polls when it is asked to. Times are those that it logs. */
final class WatchedDaemon implements AutoCloseable {
    private static final String ALERTS = "bench.poll";
    private static final Pattern POLLED = Pattern.compile("(\\d+) rows read, (\\d+) events, (\\d+) ms");

    private final Process process;
    private final BufferedReader log;
    private final Broker.Link link;
    private final Session session;

    /** @param lines of its properties file, apart from the broker and the schedule */
    WatchedDaemon(Path directory, ExternalBroker broker, String lines) throws IOException, JMSException {
        Path file = Files.writeString(
                directory.resolve("bench.properties"),
                lines + broker.properties() + "alertScheduler.pollInterval=0\nmom.alertSubscribeKey=" + ALERTS);
        var launcher = new ProcessBuilder("./tablewatch", "run", file.toString());
        launcher.environment().merge("JAVA_OPTS", "-Xmx128m -Dtablewatch.log=debug", (own, ours) -> ours + " " + own);
        process = Processes.start(launcher);
        log = process.errorReader();
        link = access(broker).connect();
        session = link.connection().createSession();
        awaitLine(Pattern.compile("Listening for alerts"));
    }

    static Broker access(ExternalBroker broker) {
        return new Broker(broker.url(), ExternalBroker.LOGIN, ExternalBroker.PASSWORD, "");
    }

    /** Returns the milliseconds of one poll, which must find this many events. */
    double poll(long events) throws IOException, JMSException {
        try (MessageProducer producer = session.createProducer(session.createTopic(ALERTS))) {
            producer.send(session.createMessage());
        }
        MatchResult polled = awaitLine(POLLED);
        if (Long.parseLong(polled.group(2)) != events) {
            throw new IllegalStateException("Expected " + events + " events: " + polled.group());
        }
        return Long.parseLong(polled.group(3));
    }

    @Override
    public void close() {
        link.close();
        Processes.stop(process);
    }

    private MatchResult awaitLine(Pattern pattern) throws IOException {
        for (String line = log.readLine(); line != null; line = log.readLine()) {
            Matcher found = pattern.matcher(line);
            if (line.contains(" ERROR ")) {
                throw new IllegalStateException(line);
            } else if (found.find()) {
                return found.toMatchResult();
            }
        }
        throw new IllegalStateException("The daemon has ended");
    }
}
