package io.tablewatch.jdbc;

import io.tablewatch.config.Settings;
import java.util.List;

/** How to connect to a source. Watches whose logins are equal share one {@link Database}. */
public record Login(String url, String user, String password, int maxConnections, int maxConcurrentPolls) {

    /** @throws Failure if no driver takes the URL */
    public static Login of(Settings settings) {
        Drivers.load(settings.find(DatabaseKeys.DRIVERS).orElse(List.of()));
        String configured = settings.get(DatabaseKeys.URL);
        String url = Dialect.of(configured).url(configured);
        if (!Drivers.accept(url)) {
            throw settings.failure(
                    DatabaseKeys.URL,
                    "is a jdbc:" + url.split(":", 3)[1] + " URL that no JDBC driver accepts.",
                    "Check the URL, or put the database's driver jar in the drivers/ directory.");
        }
        int maxConnections = settings.get(DatabaseKeys.MAX_INSTANCES);
        return new Login(
                url,
                settings.find(DatabaseKeys.USER).orElse(""),
                settings.find(DatabaseKeys.PASSWORD).orElse(""),
                maxConnections,
                Math.min(maxConnections, settings.get(DatabaseKeys.MAX_CONCURRENT_POLLS)));
    }

    /** The URL without its parameters, which is where passwords hide. */
    @Override
    public String toString() {
        return url.replaceFirst("(?s)[?;].*", "").replaceFirst("(?<=//|:thin:).*@", "");
    }
}
