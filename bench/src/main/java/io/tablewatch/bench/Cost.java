package io.tablewatch.bench;

import io.tablewatch.testkit.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What one run took: milliseconds of wall time and of each side's CPU, and bytes on the loopback interface. Needs Linux. */
record Cost(double wall, double clientCpu, double serverCpu, double bytes) {
    private static final int MILLIS_PER_TICK = 10;

    /** The counters as they stand. */
    static Cost now(ProcessHandle client, ProcessHandle server) {
        String loopback = Processes.read(Path.of("/proc/net/dev"))
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("lo:"))
                .findFirst()
                .orElseThrow();
        return new Cost(
                System.nanoTime() / 1e6,
                cpu(client, 2),
                Stream.concat(Stream.of(server), server.descendants())
                        .mapToDouble(process -> cpu(process, 4))
                        .sum(),
                Long.parseLong(loopback.split("[: ]+")[1]));
    }

    Cost since(Cost start) {
        return new Cost(
                wall - start.wall, clientCpu - start.clientCpu, serverCpu - start.serverCpu, bytes - start.bytes);
    }

    Cost withWall(double millis) {
        return new Cost(millis, clientCpu, serverCpu, bytes);
    }

    /** The median wall time. The rest are means, since CPU time comes in coarse ticks. */
    static Cost typical(List<Cost> runs) {
        Function<ToDoubleFunction<Cost>, Double> mean =
                part -> runs.stream().mapToDouble(part).average().orElseThrow();
        return new Cost(
                runs.stream().map(Cost::wall).sorted().toList().get(runs.size() / 2),
                mean.apply(Cost::clientCpu),
                mean.apply(Cost::serverCpu),
                mean.apply(Cost::bytes));
    }

    /** The bytes of the objects that are left after a full collection. Without {@code MarkSweepDeadRatio=0}, garbage counts too. */
    static long liveHeap(ProcessHandle jvm) {
        var jcmd = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                "" + jvm.pid(),
                "GC.class_histogram");
        try {
            Path histogram = Files.createTempFile("histogram", ".txt");
            Processes.start(jcmd.redirectOutput(histogram.toFile())).onExit().join();
            String text = Files.readString(histogram).strip();
            Files.delete(histogram);
            return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @param fields 2 for the process's own time; 4 adds that of its children that have ended, such as parallel workers */
    private static double cpu(ProcessHandle process, int fields) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            return Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
                            .skip(11)
                            .limit(fields)
                            .mapToLong(Long::parseLong)
                            .sum()
                    * MILLIS_PER_TICK;
        } catch (IOException ended) {
            return 0;
        }
    }
}
