package io.tablewatch.router;

import io.tablewatch.config.Parser;
import io.tablewatch.config.Settings;
import io.tablewatch.event.Destination;
import java.util.Locale;

/** How the nodes of a group are reached. */
public record Link(Action action, TopicTemplate template) {
    static final Link DEFAULT =
            new Link(Action.PUSH, RouterKeys.LINK_TOPIC.parser().parse(RouterKeys.LINK_TOPIC.fallback()));

    public enum Action {
        PUSH,
        PULL,
        ROUTE_ONLY;

        /** Takes SymmetricDS's letters too. */
        static Action parse(String text) {
            return switch (text.toUpperCase(Locale.ROOT)) {
                case "P" -> PUSH;
                case "W" -> PULL;
                case "R" -> ROUTE_ONLY;
                default -> Parser.choice(Action.class).parse(text);
            };
        }
    }

    static Link of(Settings settings) {
        var link = new Link(settings.get(RouterKeys.LINK_ACTION), settings.get(RouterKeys.LINK_TOPIC));
        if (link.action == Action.PULL && !link.template.isOnePerNode()) {
            throw settings.failure(
                    RouterKeys.LINK_TOPIC, "names several queues for a node.", "Use no placeholder but ${nodeId}.");
        }
        return link;
    }

    /** The address that the node reads: it may have a wildcard. */
    public String subscribedBy(Node node) {
        return template.subscribedBy(node.id());
    }

    @Override
    public String toString() {
        return action == Action.ROUTE_ONLY ? "route-only" : action.name().toLowerCase(Locale.ROOT) + " on " + template;
    }

    Destination destination(Node node, String address) {
        return new Destination(
                action == Action.PULL ? Destination.Kind.NODE_QUEUE : Destination.Kind.NODE_TOPIC,
                node.id(),
                address,
                subscribedBy(node));
    }
}
