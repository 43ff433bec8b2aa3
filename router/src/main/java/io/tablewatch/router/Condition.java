package io.tablewatch.router;

import io.tablewatch.event.Value;
import java.util.List;
import java.util.stream.Stream;

/** The syntax tree of a {@code column} rule. */
sealed interface Condition {
    Stream<Comparison> comparisons();

    record AnyOf(List<Condition> parts) implements Condition {
        @Override
        public Stream<Comparison> comparisons() {
            return parts.stream().flatMap(Condition::comparisons);
        }
    }

    record AllOf(List<Condition> parts) implements Condition {
        @Override
        public Stream<Comparison> comparisons() {
            return parts.stream().flatMap(Condition::comparisons);
        }
    }

    record Comparison(String column, Operator operator, Operand operand) implements Condition {
        @Override
        public Stream<Comparison> comparisons() {
            return Stream.of(this);
        }
    }

    sealed interface Operand {}

    record Constant(Value value) implements Operand {}

    record OtherColumn(String name) implements Operand {}

    record OfNode(Candidates.Attribute attribute) implements Operand {}
}
