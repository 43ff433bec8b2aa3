package io.tablewatch.daemon.broker;

import static java.util.Objects.requireNonNull;

import io.tablewatch.config.Failure;
import io.tablewatch.config.Secrets;
import io.tablewatch.config.Settings;
import io.tablewatch.daemon.plan.DaemonKeys;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.publisher.Broker;
import io.tablewatch.publisher.PublisherKeys;
import io.tablewatch.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.apache.commons.codec.binary.Hex;

/** How clients log in to the embedded broker. */
public final class BrokerAccess {
    private static final String DEFAULT_LOGIN = "tablewatch";

    private BrokerAccess() {}

    /** The broker that a file's messages go to, as another process reaches it. */
    public static Broker of(Plan plan, Secrets secrets) {
        Settings process = plan.process();
        if (plan.output() == Plan.Output.STDOUT) {
            throw process.failure(
                    PublisherKeys.URL, "is stdout, so there is nothing to subscribe to.", "Name a broker.");
        }
        if (plan.output() == Plan.Output.EXTERNAL) {
            return Broker.external(process);
        }
        String password = process.find(PublisherKeys.PASSWORD).orElseGet(() -> generated(passwordFile(plan)));
        secrets.add(password);
        String host = process.get(DaemonKeys.BROKER_HOST);
        return new Broker(
                "tcp://" + (host.equals("0.0.0.0") ? "127.0.0.1" : host) + ":" + process.get(DaemonKeys.BROKER_PORT),
                login(plan),
                password,
                "The embedded broker lives in the daemon: start it with tablewatch run.");
    }

    /** Where subscribers connect, and how they log in. */
    public static String describe(Plan plan) {
        Settings process = plan.process();
        return "tcp://%s:%s, login %s, password in %s"
                .formatted(
                        process.get(DaemonKeys.BROKER_HOST),
                        process.get(DaemonKeys.BROKER_PORT),
                        login(plan),
                        process.find(PublisherKeys.PASSWORD).isPresent() ? PublisherKeys.PASSWORD : passwordFile(plan));
    }

    private static String login(Plan plan) {
        return plan.process().find(PublisherKeys.LOGIN).orElse(DEFAULT_LOGIN);
    }

    private static Path passwordFile(Plan plan) {
        return plan.stateDirectory().resolve("broker.password");
    }

    private static String generated(Path file) {
        try {
            StateDirectory.create(requireNonNull(file.getParent()));
            if (Files.readString(StateDirectory.createPrivateFile(file)).isBlank()) {
                var random = new byte[16];
                new SecureRandom().nextBytes(random);
                Files.writeString(file, Hex.encodeHexString(random));
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw Failure.configuration(
                            "Cannot use the broker's password in " + file + ".",
                            "Run as the owner of state.dir, or set mom.password.")
                    .causedBy(e);
        }
    }
}
