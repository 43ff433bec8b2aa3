package io.tablewatch.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Gathers configuration problems, so that one attempt reports them all. */
public final class Problems {
    private final Set<Problem> found = new LinkedHashSet<>();

    public void add(Problem problem) {
        found.add(problem);
    }

    /** The step's result, or nothing if it fails: then its problems are kept. */
    public <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (Failure failure) {
            found.addAll(failure.problems());
            return Optional.empty();
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new Failure(Failure.Kind.CONFIGURATION, List.copyOf(found));
        }
    }
}
