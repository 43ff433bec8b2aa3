package io.tablewatch.bench;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Camel's {@code sql} component, streaming, with an idempotent consumer on each row's MD5. It stores nothing, and misses deletes. */
final class CamelPeer implements AutoCloseable {
    private final SampleTable table;
    private final Connection connection;
    private final CamelContext camel = new DefaultCamelContext();
    private final ProducerTemplate trigger;
    private final AtomicLong passed = new AtomicLong();

    CamelPeer(SampleTable table, Connection connection) throws Exception {
        this.table = table;
        this.connection = connection;
        camel.getRegistry().bind("source", new SingleConnectionDataSource(connection, true));
        camel.setStreamCaching(false);
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("direct:poll")
                        .to("sql:" + SampleTable.SELECT
                                + "?dataSource=#source&outputType=StreamList&template.fetchSize=10000")
                        .split(routes.body())
                        .streaming()
                        .process(row -> row.getIn()
                                .setHeader(
                                        "digest",
                                        DigestUtils.md5Hex(row.getIn()
                                                .getBody(Map.class)
                                                .values()
                                                .toString())))
                        .idempotentConsumer(
                                routes.header("digest"),
                                MemoryIdempotentRepository.memoryIdempotentRepository(new HashMap<>()))
                        .process(row -> passed.incrementAndGet()));
        camel.start();
        trigger = camel.createProducerTemplate();
    }

    /** One poll, which must pass this many rows. */
    Cost poll(long rows) throws SQLException {
        Cost before = Cost.now(ProcessHandle.current(), table.server());
        long start = System.nanoTime();
        trigger.sendBody("direct:poll", "");
        connection.rollback();
        double millis = (System.nanoTime() - start) / 1e6;
        if (passed.getAndSet(0) != rows) {
            throw new IllegalStateException("Camel did not pass " + rows + " rows");
        }
        return Cost.now(ProcessHandle.current(), table.server()).since(before).withWall(millis);
    }

    @Override
    public void close() {
        camel.stop();
    }
}
