package io.tablewatch.config;

/** Something that went wrong, told so that a user can act on it. Each part is a whole sentence. */
public record Problem(String cause, String remedy) {
    @Override
    public String toString() {
        return remedy.isEmpty() ? cause : cause + " " + remedy;
    }
}
