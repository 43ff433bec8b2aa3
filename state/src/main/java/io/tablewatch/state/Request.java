package io.tablewatch.state;

/** What an operator asks of a watch. It waits in the store for the next poll, whether or not a daemon runs. */
public enum Request {
    POLL,
    RELEASE,
    RESEND,
    RESET
}
