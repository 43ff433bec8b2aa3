package io.tablewatch.router;

/** A node as a {@code bsh} rule sees it, with the getters of SymmetricDS's. */
public final class ScriptNode {
    private final Node node;

    ScriptNode(Node node) {
        this.node = node;
    }

    public String getNodeId() {
        return node.id();
    }

    public String getExternalId() {
        return node.externalId();
    }

    public String getNodeGroupId() {
        return node.group();
    }

    public boolean isSyncEnabled() {
        return node.enabled();
    }

    /** The id, so that a script may return the node itself. */
    @Override
    public String toString() {
        return node.id();
    }
}
