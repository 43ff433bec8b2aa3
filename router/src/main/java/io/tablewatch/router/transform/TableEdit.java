package io.tablewatch.router.transform;

/** Renames the table. */
record TableEdit(String name, Naming naming) implements Transform {
    @Override
    public Step bind(Model input) {
        return new Step(name, input.named(naming.apply(input.table())), new Step.Keep());
    }

    @Override
    public String definition() {
        return "table " + naming.definition();
    }
}
