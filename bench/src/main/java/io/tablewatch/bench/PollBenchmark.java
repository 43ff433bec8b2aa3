package io.tablewatch.bench;

import io.tablewatch.publisher.Subscriber;
import io.tablewatch.testkit.DatabaseKind;
import io.tablewatch.testkit.ExternalBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.file.PathUtils;

/** Prints what polls cost as a multiple of a plain read of the same table. The two take turns; figures are medians. */
public final class PollBenchmark {
    private static final int WARM_UP = 3;
    private static final int ROUNDS = 9;
    private static final String TOPIC = "db.change.event.sample";

    private PollBenchmark() {}

    /** Arguments: the number of rows, and the databases. */
    public static void main(String[] arguments) throws Exception {
        int rows = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1_000_000;
        List<String> kinds = arguments.length > 1
                ? List.of(arguments).subList(1, arguments.length)
                : List.of("postgresql", "mariadb");
        for (String kind : kinds) {
            Path directory = Files.createTempDirectory("tablewatch-bench-");
            try (var broker = new ExternalBroker(directory).start()) {
                System.out.printf(
                        Locale.ROOT, "%s, %,d rows of ten columns, one group each, 128 MB heap%n", kind, rows);
                measure(
                        SampleTable.create(DatabaseKind.valueOf(kind.toUpperCase(Locale.ROOT)), directory, rows),
                        broker,
                        directory);
            } finally {
                PathUtils.deleteDirectory(directory);
            }
        }
        System.exit(0);
    }

    private static void measure(SampleTable table, ExternalBroker broker, Path directory) throws Exception {
        String lines = table.database().properties() + "changeDetector.detectStatement=" + SampleTable.SELECT
                + "\nchangeDetector.groupColName=id\nmom.topicName=" + TOPIC + "\n";
        var plain = new ArrayList<Double>();
        var quiet = new ArrayList<Double>();
        var changed = new ArrayList<Double>();
        double firstLoad;
        double delivery;
        try (var daemon = new WatchedDaemon(directory, broker, lines);
                var subscriber = Subscriber.live(WatchedDaemon.access(broker), TOPIC)) {
            subscriber.open();
            firstLoad = daemon.poll(table.rows());
            delivery = receive(subscriber, table.rows());
            for (int round = 0; round < WARM_UP + ROUNDS; round++) {
                plain.add(table.plainRead());
                quiet.add(daemon.poll(0));
            }
            for (int round = 0; round < WARM_UP + ROUNDS; round++) {
                table.changeSome();
                changed.add(daemon.poll(100));
                receive(subscriber, 100);
            }
        }
        double afterRestart;
        try (var daemon = new WatchedDaemon(directory, broker, lines)) {
            afterRestart = daemon.poll(0);
        }
        double read = median(plain);
        print("plain read", read, read);
        print("quiet poll", median(quiet), read);
        print("100 changes", median(changed), read);
        print("first load into the outbox", firstLoad, read);
        print("first poll after a restart", afterRestart, read);
        System.out.printf(
                Locale.ROOT, "  %-28s %,8.0f messages/s%n", "outbox to subscriber", table.rows() / delivery * 1000);
    }

    /** Returns milliseconds. */
    private static double receive(Subscriber subscriber, int messages) {
        long start = System.nanoTime();
        for (int left = messages; left > 0; ) {
            int received = subscriber.receive(Duration.ofMinutes(1), left, batch -> {});
            if (received == 0) {
                throw new IllegalStateException(left + " messages did not arrive");
            }
            left -= received;
        }
        return (System.nanoTime() - start) / 1e6;
    }

    private static double median(List<Double> times) {
        return times.stream().skip(WARM_UP).sorted().toList().get(ROUNDS / 2);
    }

    private static void print(String what, double time, double plainRead) {
        System.out.printf(Locale.ROOT, "  %-28s %,8.0f ms %6.2f x%n", what, time, time / plainRead);
    }
}
