package io.tablewatch.publisher;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablewatch.config.Failure;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.jspecify.annotations.Nullable;

/** Receives messages over JMS. After a {@link Failure}, the next call connects again. Not thread-safe. */
public final class Subscriber implements AutoCloseable {
    private static final int MAX_PER_COMMIT = 1_000;

    @FunctionalInterface
    private interface Joining {
        MessageConsumer join(Session session) throws JMSException, ActiveMQException;
    }

    private record Joined(Broker.Link link, Session session, MessageConsumer consumer) {}

    private final Broker broker;
    private final Joining joining;
    private @Nullable Joined joined;

    private Subscriber(Broker broker, Joining joining) {
        this.broker = broker;
        this.joining = joining;
    }

    /** Sees what is sent to the topic, which may have wildcards, while it is connected. */
    public static Subscriber live(Broker broker, String topic) {
        return new Subscriber(broker, session -> session.createConsumer(session.createTopic(topic)));
    }

    /** Takes messages off a durable subscription or a queue that exists, whatever its topic and selector are. */
    public static Subscriber durable(Broker broker, String subscription) {
        return new Subscriber(broker, session -> {
            ClientSession.QueueQuery queue =
                    ((ActiveMQSession) session).getCoreSession().queueQuery(SimpleString.of(subscription));
            if (!queue.isExists()) {
                throw Failure.configuration(
                        "The broker has no subscription named " + subscription + ".", "Add it to mom.subscriptions.");
            }
            String name = queue.getAddress() + "::" + subscription;
            return session.createConsumer(
                    queue.getRoutingType() == RoutingType.ANYCAST
                            ? session.createQueue(name)
                            : session.createTopic(name));
        });
    }

    /** Subscribes unless it has. Returns whether it did so now. */
    public boolean open() {
        if (joined != null) {
            return false;
        }
        Broker.Link link = broker.connect();
        try {
            Session session = link.connection().createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = joining.join(session);
            link.connection().start();
            joined = new Joined(link, session, consumer);
            return true;
        } catch (JMSException | ActiveMQException | RuntimeException e) {
            link.close();
            throw e instanceof Failure failure ? failure : broker.failure("Subscribing", e);
        }
    }

    /** Waits for a message, hands over all that are there up to a limit, and only then acknowledges them. Returns their number. */
    public int receive(Duration wait, long limit, Consumer<List<Envelope>> handler) {
        open();
        Joined current = requireNonNull(joined);
        try {
            var received = new ArrayList<Envelope>();
            Message message = current.consumer().receive(Math.max(1, wait.toMillis()));
            while (message != null) {
                received.add(envelope(message));
                message = received.size() < Math.min(limit, MAX_PER_COMMIT)
                        ? current.consumer().receive(1)
                        : null;
            }
            if (!received.isEmpty()) {
                handler.accept(received);
                current.session().commit();
            }
            return received.size();
        } catch (JMSException e) {
            close();
            throw broker.failure("Receiving", e);
        }
    }

    @Override
    public void close() {
        if (joined != null) {
            joined.link().close();
            joined = null;
        }
    }

    private static Envelope envelope(Message message) throws JMSException {
        var properties = new TreeMap<String, Object>();
        for (java.util.Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            if (Stream.of("JMS", "_AMQ", "__AMQ").noneMatch(name::startsWith)) {
                properties.put(name, message.getObjectProperty(name));
            }
        }
        String topic = message.getJMSDestination() instanceof ActiveMQDestination named ? named.getAddress() : "";
        return new Envelope(
                topic, properties, message instanceof TextMessage text ? requireNonNullElse(text.getText(), "") : "");
    }
}
