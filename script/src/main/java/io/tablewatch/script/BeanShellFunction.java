package io.tablewatch.script;

import static java.util.Objects.requireNonNullElse;

import bsh.BshMethod;
import bsh.EvalError;
import bsh.Interpreter;
import bsh.Primitive;
import bsh.TargetError;
import bsh.TokenMgrError;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A BeanShell script, parsed once as the body of a method: its variables last for one call, and its value is what it
 * returns, or else its last expression. Scripts are trusted code.
 *
 * <p>BeanShell cannot be interrupted. So a script runs on a thread of its own, which is left behind at the deadline,
 * and calls fail at once for as long as it goes on. Not thread-safe.
 */
public final class BeanShellFunction {
    private final Interpreter interpreter = new Interpreter(new StringReader(""), System.err, System.err, false);
    private final BshMethod method;
    private final Duration deadline;
    private final ExecutorService thread =
            new ThreadPoolExecutor(0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                var daemon = new Thread(work, "beanshell");
                daemon.setDaemon(true);
                return daemon;
            });
    private Future<?> last = CompletableFuture.completedFuture(null);

    /** @throws ScriptException if the script is not BeanShell */
    public BeanShellFunction(String script, List<String> parameters, Duration deadline) {
        this.deadline = deadline;
        try {
            interpreter.eval("script(" + String.join(", ", parameters) + ") { "
                    + script.replaceFirst("(?<![;}\\s])\\s*\\z", "\n;") + "\n}");
        } catch (EvalError | TokenMgrError | StackOverflowError e) {
            throw new ScriptException("cannot be parsed: " + withoutSource(e), false);
        }
        method = interpreter.getNameSpace().getMethods()[0];
    }

    /** Returns null for a script that has no value. */
    public @Nullable Object call(List<@Nullable Object> arguments) {
        if (last.isDone()) {
            Object[] wrapped = arguments.stream()
                    .map(argument -> requireNonNullElse(argument, Primitive.NULL))
                    .toArray();
            Future<Object> result = thread.submit(() -> method.invoke(wrapped, interpreter));
            last = result;
            try {
                return Primitive.unwrap(result.get(deadline.toMillis(), TimeUnit.MILLISECONDS));
            } catch (ExecutionException e) {
                Throwable cause = requireNonNullElse(e.getCause(), e);
                throw new ScriptException(
                        "failed: "
                                + (cause instanceof TargetError thrown
                                        ? withoutValue(thrown.getTarget())
                                        : withoutSource(cause)),
                        false);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (TimeoutException e) {
                // Reported below, now and at each further call.
            }
        }
        throw new ScriptException("did not end within " + deadline.toMillis() + " ms, and is still running", true);
    }

    /** The JDK's parsers quote their input, which is a row's value. */
    private static String withoutValue(Throwable thrown) {
        boolean quotes = thrown instanceof NumberFormatException
                || thrown instanceof java.time.DateTimeException
                || thrown instanceof java.text.ParseException;
        return quotes ? thrown.getClass().getName() : thrown.toString();
    }

    private static String withoutSource(Throwable error) {
        return requireNonNullElse(error.getMessage(), error.toString())
                .replaceAll("(?s)(Sourced file|In file): inline evaluation of: ``.*?'' *:? *", "");
    }
}
