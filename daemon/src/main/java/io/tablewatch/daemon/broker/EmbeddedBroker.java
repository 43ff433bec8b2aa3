package io.tablewatch.daemon.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.tablewatch.config.Failure;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.publisher.Broker;
import io.tablewatch.state.StateDirectory;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.security.CheckType;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.core.settings.impl.DiskFullMessagePolicy;
import org.apache.activemq.artemis.spi.core.security.ActiveMQSecurityManager;
import org.jspecify.annotations.Nullable;

/** A persistent Artemis broker inside this process, with one login. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final AtomicInteger IN_VM_IDS = new AtomicInteger(1);
    private static final long MIN_DISK_FREE = 100L << 20;

    private final ActiveMQServer server;
    private final Broker inProcess;

    /** Starts the broker, for this process alone until {@link #listen}. */
    public EmbeddedBroker(Path directory, String login, String password) {
        String url = "vm://" + IN_VM_IDS.getAndIncrement();
        inProcess = new Broker(
                url, login, password, "The embedded broker has stopped: check the disk, then restart tablewatch.");
        var startFailure = new AtomicReference<Exception>();
        try {
            server = ActiveMQServers.newActiveMQServer(
                    configuration(StateDirectory.create(directory)).addAcceptorConfiguration("in-vm", url),
                    null,
                    new OneLogin(login, password));
            server.registerActivationFailureListener(startFailure::set);
            server.start();
            if (!server.isActive()) {
                server.stop();
                throw requireNonNullElse(startFailure.get(), new IllegalStateException("It did not become active"));
            }
        } catch (Exception e) {
            throw Failure.operation(
                            "The embedded broker cannot start in " + directory + ": " + Failure.rootReason(e),
                            "Check the disk's free space and the directory's permissions.")
                    .causedBy(e);
        }
    }

    /** Lets subscribers in. */
    public void listen(String host, int port) {
        try {
            server.getRemotingService()
                    .createAcceptor("tcp", "tcp://" + host + ":" + port)
                    .start();
        } catch (Exception e) {
            throw Failure.configuration(
                            "The embedded broker cannot listen on " + host + ":" + port + ": " + Failure.rootReason(e),
                            "Set broker.host and broker.port to a free address; or, to use a broker that is there, set mom.url.")
                    .causedBy(e);
        }
    }

    public Broker inProcess() {
        return inProcess;
    }

    public History history(Plan plan) {
        return new History(server, plan);
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            throw Failure.operation("The embedded broker did not stop cleanly: " + Failure.rootReason(e), "")
                    .causedBy(e);
        }
    }

    private static Configuration configuration(Path directory) {
        var configuration = new ConfigurationImpl();
        configuration.setBrokerInstance(directory.toFile());
        configuration.setJournalType(JournalType.NIO);
        configuration.setJournalPoolFiles(10);
        configuration.setJMXManagementEnabled(false);
        configuration.setClusterPassword(UUID.randomUUID().toString());
        // The heap is shared with the maps; the rest of a backlog is paged to disk.
        configuration.setGlobalMaxSize(Runtime.getRuntime().maxMemory() / 8);
        configuration.setMinDiskFree(MIN_DISK_FREE);
        return configuration.addAddressSetting(
                "#",
                new AddressSettings()
                        // By default a message is dropped when a consumer has rolled it back ten times.
                        .setMaxDeliveryAttempts(-1)
                        .setAutoDeleteAddresses(false)
                        .setAutoDeleteQueues(false)
                        .setDiskFullMessagePolicy(DiskFullMessagePolicy.FAIL));
    }

    private static final class OneLogin implements ActiveMQSecurityManager {
        private final String login;
        private final byte[] password;

        OneLogin(String login, String password) {
            this.login = login;
            this.password = password.getBytes(UTF_8);
        }

        @Override
        public boolean validateUser(@Nullable String user, @Nullable String given) {
            return login.equals(user) && given != null && MessageDigest.isEqual(password, given.getBytes(UTF_8));
        }

        @Override
        public boolean validateUserAndRole(
                @Nullable String user, @Nullable String given, Set<Role> roles, CheckType check) {
            return validateUser(user, given);
        }
    }
}
