package io.tablewatch.daemon.cli;

import io.tablewatch.config.Failure;

/** The exit codes. */
final class Exit {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int BAD_CONFIGURATION = 2;

    private Exit() {}

    static int of(Failure failure) {
        return failure.kind() == Failure.Kind.CONFIGURATION ? BAD_CONFIGURATION : FAILED;
    }

    /** Tells the user, a line for each problem. */
    static int reporting(Failure failure) {
        failure.problems()
                .forEach(problem -> System.err.println("tablewatch: " + Logging.SECRETS.hide(problem.toString())));
        return of(failure);
    }
}
