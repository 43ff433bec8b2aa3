package io.tablewatch.loader;

import io.tablewatch.event.Value;

/**
 * An event in its place among all that this loader has taken.
 *
 * @param stamp rises with each event
 * @param snapshotStart the stamp at which the snapshot that it belongs to began; 0 if it belongs to none
 */
record Step(Event event, long stamp, long snapshotStart) {
    Value feed() {
        return Ids.ofFeed(event.watch(), event.table());
    }
}
