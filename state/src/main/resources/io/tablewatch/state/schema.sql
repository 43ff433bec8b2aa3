-- Format 1. A change needs a new format number and a migration in Store.

CREATE TABLE store (id TEXT NOT NULL);

CREATE TABLE watch (
    id         INTEGER PRIMARY KEY,
    name       TEXT    NOT NULL UNIQUE,
    generation INTEGER NOT NULL, -- of the last decided commit
    sequence   INTEGER NOT NULL, -- of the last message
    state      TEXT    NOT NULL  -- WatchState as JSON
);

CREATE TABLE snapshot (
    id          INTEGER PRIMARY KEY, -- the watch in the high 32 bits, the slot in the low
    row_count   INTEGER NOT NULL,
    digest_high INTEGER NOT NULL,
    digest_low  INTEGER NOT NULL,
    group_key   BLOB    NOT NULL,
    content     BLOB    NOT NULL
);

-- Edits of a large commit that are not yet in the snapshot.
CREATE TABLE pending (
    id         INTEGER PRIMARY KEY,
    watch      INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    edits      BLOB    NOT NULL
);

-- Apart from the outbox, because updating a row rewrites its BLOB.
CREATE TABLE batch (
    id         INTEGER PRIMARY KEY,
    watch      INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    body       BLOB    NOT NULL
);
CREATE INDEX batch_of_commit ON batch (watch, generation);

CREATE TABLE outbox (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    batch    INTEGER NOT NULL,
    watch    INTEGER NOT NULL,
    bytes    INTEGER NOT NULL,
    sent     BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE topic (
    name  TEXT PRIMARY KEY,
    erase BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX topic_to_erase ON topic (name) WHERE erase;

CREATE TABLE request (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    watch INTEGER NOT NULL,
    kind  TEXT    NOT NULL
);
