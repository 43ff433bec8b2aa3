package io.tablewatch.daemon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablewatch.config.Failure;
import io.tablewatch.daemon.plan.Plan;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What a command has of the process around it.
 *
 * @param out standard output, unbuffered, which throws when a write fails
 * @param stop completes when a command that runs until it is told to stop is told so
 */
public record Terminal(OutputStream out, Map<String, String> environment, Supplier<CompletableFuture<?>> stop) {

    static Terminal ofProcess() {
        return new Terminal(new FileOutputStream(FileDescriptor.out), System.getenv(), Terminal::onSignal);
    }

    Plan plan(Path file) {
        return Plan.read(file, environment, Logging.SECRETS);
    }

    Plan targetPlan(Path file) {
        return Plan.readForTarget(file, environment, Logging.SECRETS);
    }

    /** Prints a line that is ours, not data: secrets are hidden. */
    void say(String line) {
        write((Logging.SECRETS.hide(line) + "\n").getBytes(UTF_8));
    }

    void write(byte[] bytes) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw Failure.operation("Cannot write to standard output: " + Failure.reason(e), "")
                    .causedBy(e);
        }
    }

    /**
     * Takes over SIGTERM and SIGINT, so that a clean stop exits with 0, which a shutdown hook cannot arrange. The JDK
     * exports {@code sun.misc.Signal} for this, but javac cannot be told not to warn of it, hence the reflection.
     */
    private static CompletableFuture<?> onSignal() {
        var signalled = new CompletableFuture<>();
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object complete = Proxy.newProxyInstance(
                    handler.getClassLoader(),
                    new Class<?>[] {handler},
                    (proxy, method, arguments) -> signalled.complete(true));
            for (String name : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), complete);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JVM has no sun.misc.Signal", e);
        }
        return signalled;
    }
}
