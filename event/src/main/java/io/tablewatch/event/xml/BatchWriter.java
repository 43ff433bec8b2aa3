package io.tablewatch.event.xml;

import io.tablewatch.event.Message;
import jakarta.xml.bind.JAXBContext;
import jakarta.xml.bind.JAXBException;

/** Renders the messages of an {@code xml} router. Not thread-safe. */
public final class BatchWriter {
    private final Marshalling marshalling;

    public BatchWriter() {
        try {
            marshalling = new Marshalling(JAXBContext.newInstance(BatchDocument.class));
        } catch (JAXBException e) {
            throw new IllegalStateException(e);
        }
    }

    public String write(Message message) {
        return marshalling.toText(BatchDocument.of(message));
    }
}
