package io.tablewatch.detector;

import io.tablewatch.config.Failure;

/** A changed group is compared in memory, so one that the heap cannot hold is refused before it is loaded. */
final class GroupLimit {
    private static final int OVERHEAD_PER_ROW = 48;
    /** Old and new rows are each held packed, unpacked, in the edit and in the message. */
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private GroupLimit() {}

    static void check(long rows, long bytes) {
        if (bytes + rows * OVERHEAD_PER_ROW > MAX_BYTES) {
            throw Failure.operation(
                    "One group takes more than " + (MAX_BYTES >> 20) + " MB, a sixteenth of the heap.",
                    "Set changeDetector.groupColName to columns that give smaller groups, or raise -Xmx in JAVA_OPTS.");
        }
    }
}
