package io.tablewatch.testkit;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.config.impl.SecurityConfiguration;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.spi.core.security.ActiveMQJAASSecurityManager;
import org.apache.activemq.artemis.spi.core.security.jaas.InVMLoginModule;
import org.jspecify.annotations.Nullable;

/** A persistent Artemis broker with stock settings, in a process of its own. */
public final class ExternalBroker implements AutoCloseable {
    public static final String LOGIN = "publisher";
    public static final String PASSWORD = "br0ker-pw";
    /** Topics that end so may be created, but not sent to. */
    public static final String FORBIDDEN = "forbidden";
    /** Topics that end so block their producer once they hold a few kilobytes. */
    public static final String BLOCKING = "blocking";
    /** Topics that end so refuse messages once they hold a few kilobytes. */
    public static final String FAILING = "failing";

    private static final String READY = "The broker is ready.";

    private final Path directory;
    private final int port = Processes.freePort();
    private @Nullable Process process;
    private int starts;

    public ExternalBroker(Path directory) {
        this.directory = directory;
    }

    public String url() {
        return "tcp://127.0.0.1:" + port;
    }

    /** The lines of a properties file that reach it. */
    public String properties() {
        return "mom.url=" + url() + "\nmom.loginName=" + LOGIN + "\nmom.password=" + PASSWORD + "\n";
    }

    public ExternalBroker start() {
        Path log = directory.resolve("broker-" + ++starts + ".log");
        process = Processes.start(
                Processes.java(List.of("-Xmx1g"), ExternalBroker.class.getName(), directory.toString(), url()), log);
        await().atMost(Duration.ofSeconds(60)).until(() -> Processes.read(log).contains(READY));
        return this;
    }

    /** As {@code kill -9}. It can be started again. */
    @Override
    public void close() {
        if (process != null) {
            Processes.kill(process);
        }
    }

    public static void main(String[] arguments) throws Exception {
        var configuration = new ConfigurationImpl();
        configuration.setBrokerInstance(new File(arguments[0]));
        configuration.setJournalType(JournalType.NIO).setMaxDiskUsage(-1).addAcceptorConfiguration("tcp", arguments[1]);
        configuration.putSecurityRoles("#", Set.of(role(true)));
        configuration.putSecurityRoles("db.change.event." + FORBIDDEN, Set.of(role(false)));
        Map.of(BLOCKING, AddressFullMessagePolicy.BLOCK, FAILING, AddressFullMessagePolicy.FAIL)
                .forEach((topic, policy) -> configuration.addAddressSetting(
                        "db.change.event." + topic,
                        new AddressSettings().setMaxSizeBytes(20_000).setAddressFullMessagePolicy(policy)));
        var logins = new SecurityConfiguration(Map.of(LOGIN, PASSWORD), Map.of(LOGIN, List.of("all")));
        ActiveMQServers.newActiveMQServer(
                        configuration, null, new ActiveMQJAASSecurityManager(InVMLoginModule.class.getName(), logins))
                .start();
        System.out.println(READY);
        new CountDownLatch(1).await();
    }

    private static Role role(boolean maySend) {
        return new Role("all", maySend, true, true, true, true, true, true, true, true, true, true, true);
    }
}
