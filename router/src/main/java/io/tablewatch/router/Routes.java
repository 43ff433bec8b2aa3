package io.tablewatch.router;

import io.tablewatch.config.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the events of one watch go.
 *
 * @param topic present unless routers select nodes for the watch
 */
public record Routes(Settings watch, Optional<TopicTemplate> topic, List<NodeRouter> routers, List<Tap> taps) {

    /** The templates of all that does not go to nodes. */
    public Stream<TopicTemplate> topics() {
        return Stream.concat(
                topic.stream(),
                taps.stream().filter(tap -> tap.type() == RouterType.XML).map(Tap::template));
    }
}
