package io.tablewatch.router;

import io.tablewatch.config.Failure;
import io.tablewatch.config.Settings;
import io.tablewatch.event.Value;
import io.tablewatch.script.BeanShellFunction;
import io.tablewatch.script.JavaValues;
import io.tablewatch.script.ScriptException;
import io.tablewatch.script.ScriptNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a BeanShell script choose the nodes. It is given only the columns that it mentions. */
final class ScriptRule implements Rule {
    private static final Logger LOG = LoggerFactory.getLogger(ScriptRule.class);
    private static final List<String> GIVEN = List.of("nodes", "nodeIds", "targetNodes", "log");

    private final Settings settings;
    private final String script;
    /** Then its last expression is a set operation, whose {@code true} does not mean all nodes. */
    private final boolean answersInTargetNodes;

    private final Map<List<String>, BeanShellFunction> functions = new HashMap<>();

    ScriptRule(Settings settings) {
        this.settings = settings;
        script = settings.get(RouterKeys.EXPRESSION)
                .replace("org.jumpmind.symmetric.model.Node", ScriptNode.class.getName());

        answersInTargetNodes = script.contains("targetNodes") && !script.contains("return");
        try {
            function(List.of());
        } catch (ScriptException e) {
            throw new IllegalArgumentException("The script " + e.getMessage(), e);
        }
    }

    @Override
    public boolean placesByDefault() {
        return false;
    }

    @Override
    public Selector bind(Scope scope, Candidates candidates) {
        List<String> names = ScriptNames.columnsOf(
                script, name -> !GIVEN.contains(name) && scope.find(name).isPresent());
        List<Field> fields = names.stream()
                .map(name -> scope.require(name, settings, RouterKeys.EXPRESSION))
                .toList();
        BeanShellFunction function = function(names);
        List<ScriptNode> nodes = Collections.unmodifiableList(
                candidates.nodes().stream().map(ScriptNode::new).collect(Collectors.toList()));
        Set<String> nodeIds = Collections.unmodifiableSet(
                nodes.stream().map(ScriptNode::getNodeId).collect(Collectors.toSet()));
        return new Selector() {
            @Override
            public Audience select(RowEvent event) {
                return audience(run(event));
            }

            @Override
            public List<Field> fields() {
                return fields;
            }

            @Override
            public Former former(RowEvent update) {
                Object result = run(update.reversed());
                return new Former(
                        audience(result),
                        !(result instanceof Boolean) && fields.stream().anyMatch(field -> field.differsIn(update)));
            }

            /** What the script put in {@code targetNodes} counts before what it returns. */
            private @Nullable Object run(RowEvent event) {
                var targetNodes = new HashSet<Object>();
                var arguments = new ArrayList<@Nullable Object>(List.of(nodes, nodeIds, targetNodes, LOG));
                fields.forEach(field -> arguments.add(JavaValues.of(field.of(event), field.column())));
                try {
                    Object returned = function.call(arguments);
                    return targetNodes.isEmpty() && !(answersInTargetNodes && returned instanceof Boolean)
                            ? returned
                            : targetNodes;
                } catch (ScriptException e) {
                    throw e.isStuck()
                            ? Failure.operation(
                                    "The script of the router " + settings.name() + " " + Failure.reason(e),
                                    "Nothing is lost. Correct it, or raise router." + settings.name()
                                            + ".timeout, and restart.")
                            : new RowFailure(Failure.reason(e));
                }
            }

            private Audience audience(@Nullable Object result) {
                if (result instanceof Boolean all) {
                    return all ? candidates.all() : Audience.NOBODY;
                }
                return Audience.union(
                        ids(result).map(id -> candidates.with(Candidates.Attribute.NODE_ID, Value.of(id))));
            }
        };
    }

    private BeanShellFunction function(List<String> columns) {
        return functions.computeIfAbsent(
                columns,
                unused -> new BeanShellFunction(
                        script,
                        Stream.concat(GIVEN.stream(), columns.stream()).toList(),
                        settings.get(RouterKeys.TIMEOUT)));
    }

    private static Stream<String> ids(@Nullable Object result) {
        if (result instanceof Collection<?> many) {
            return many.stream().flatMap(ScriptRule::ids);
        }
        if (result instanceof Object[] array) {
            return ids(Arrays.asList(array));
        }
        if (result == null
                || result instanceof CharSequence
                || result instanceof Number
                || result instanceof ScriptNode) {
            return Stream.ofNullable(result).map(String::valueOf);
        }
        throw new RowFailure("gave a " + result.getClass().getSimpleName() + ", which names no node.");
    }
}
