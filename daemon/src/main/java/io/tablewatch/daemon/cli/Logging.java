package io.tablewatch.daemon.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import io.tablewatch.config.Secrets;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Logs to standard error, with secrets hidden. Libraries are silent, since what they throw is reported with a remedy;
 * {@code -Dtablewatch.log=debug} shows them, and {@code -Dlogback.configurationFile} replaces all this.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    /** One for the process, as the log is. */
    static final Secrets SECRETS = new Secrets();

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneId.systemDefault());

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        if (System.getProperty("logback.configurationFile") != null) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        Level level = Level.toLevel(System.getProperty("tablewatch.log"), Level.INFO);
        boolean debugging = !level.isGreaterOrEqual(Level.INFO);
        var stderr = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                String trace = event.getThrowableProxy() == null
                        ? ""
                        : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy());
                System.err.printf(
                        "%s %-5s %s%n",
                        TIME.format(event.getInstant()),
                        event.getLevel(),
                        SECRETS.hide(event.getFormattedMessage() + trace));
            }
        };
        stderr.setContext(context);
        stderr.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(stderr);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(debugging ? Level.INFO : Level.OFF);
        context.getLogger("io.tablewatch").setLevel(level);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
