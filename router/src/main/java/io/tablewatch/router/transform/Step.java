package io.tablewatch.router.transform;

import io.tablewatch.event.Row;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A transform that is bound to its input.
 *
 * @param model what comes out
 */
record Step(String name, Model model, Action action) {

    /** What becomes of a row. */
    sealed interface Action {}

    /** Only the model changes. */
    record Keep() implements Action {}

    /** The same row always gives the same result. */
    record Convert(UnaryOperator<Row> function) implements Action {
        static Action all(List<UnaryOperator<Row>> functions) {
            return functions.stream()
                    .reduce((first, second) -> row -> second.apply(first.apply(row)))
                    .<Action>map(Convert::new)
                    .orElse(new Keep());
        }
    }

    /** Another run might give another result, so the outcome is stored with the row, and stands for it from then on. */
    non-sealed interface Remembered extends Action {
        /** @param old what came into this step when the row was last sent; empty if it is new */
        List<Row> outcome(Row row, Optional<Row> old, Circumstances now);

        List<Row> result(Row row, List<Row> outcome);
    }

    static Step keeping(String name, Model input, Model output, int[] positions) {
        return new Step(
                name,
                output,
                positions.length == input.parts().size() ? new Keep() : new Convert(row -> row.select(positions)));
    }
}
