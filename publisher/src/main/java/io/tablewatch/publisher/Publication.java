package io.tablewatch.publisher;

import io.tablewatch.config.Settings;
import io.tablewatch.event.Command;
import io.tablewatch.event.xml.XmlWriter;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * How the messages of one watch are published.
 *
 * @param rootName empty for messages without a body
 * @param erasing the commands after which a topic is removed
 * @param maxCollected the events in a message; 1 for the plain format
 */
public record Publication(
        Optional<String> rootName,
        boolean describeColumns,
        Set<Command> erasing,
        int maxCollected,
        long maxCollectedSize) {

    public static Publication of(Settings settings) {
        var erasing = EnumSet.noneOf(Command.class);
        if (settings.get(PublisherKeys.ERASE_ON_DROP)) {
            erasing.add(Command.DROP);
        }
        if (settings.get(PublisherKeys.ERASE_ON_DELETE)) {
            erasing.add(Command.DELETE);
        }
        int maxCollected = Math.max(1, settings.get(PublisherKeys.MAX_COLLECTED));
        if (maxCollected > 1 && settings.isEmpty(PublisherKeys.CONVERTER)) {
            throw settings.failure(
                    PublisherKeys.MAX_COLLECTED,
                    "needs a body, but converter.class is empty.",
                    "Remove one of the two.");
        }
        return new Publication(
                settings.isEmpty(PublisherKeys.CONVERTER)
                        ? Optional.empty()
                        : Optional.of(settings.get(PublisherKeys.ROOT_NAME)),
                settings.get(PublisherKeys.ADD_META),
                erasing,
                maxCollected,
                settings.get(PublisherKeys.MAX_COLLECTED_SIZE));
    }

    Optional<XmlWriter> newWriter() {
        return rootName.map(name -> new XmlWriter(name, describeColumns));
    }
}
