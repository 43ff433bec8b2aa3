package io.tablewatch.daemon.cli;

import io.tablewatch.config.Failure;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.state.Request;
import io.tablewatch.state.StateKeys;
import io.tablewatch.state.Store;
import io.tablewatch.state.WatchStore;
import java.util.Locale;
import java.util.Optional;

/** {@code release}, {@code resend} and {@code reset}: each leaves a request in the store, whether or not a daemon runs. */
final class Operate {
    private Operate() {}

    static int request(Request request, Plan plan, Optional<String> name, Terminal terminal) {
        String watch = plan.watch(name).name();
        if (!plan.isDurable()) {
            throw plan.process()
                    .failure(
                            StateKeys.DURABLE,
                            "is false, so no state is kept to act on.",
                            "Restart the daemon instead.");
        }
        if (!Store.existsIn(plan.stateDirectory())) {
            throw Failure.configuration(
                    "There is no state in " + plan.stateDirectory() + ".",
                    "Nothing has been polled yet: use tablewatch run or once.");
        }
        try (Store store = Store.open(plan.stateDirectory())) {
            WatchStore state = store.watch(watch);
            if (request == Request.RELEASE && !state.state().awaitsRelease()) {
                terminal.say("The watch " + watch + " holds nothing back.");
            } else {
                state.request(request);
                terminal.say(
                        "Asked the watch %s to %s. A running daemon starts at once; otherwise the next run or once does it."
                                .formatted(watch, request.name().toLowerCase(Locale.ROOT)));
            }
            return Exit.DONE;
        }
    }
}
