const DELEGATIONS = `
  -- Content comes last, so that reading the other columns never loads it.
  CREATE TABLE delegations (
    id TEXT NOT NULL PRIMARY KEY,
    alias TEXT NOT NULL,
    namespace TEXT NOT NULL,
    initiator TEXT NOT NULL,
    agent TEXT NOT NULL,
    status TEXT NOT NULL,
    parent_id TEXT,
    root_id TEXT NOT NULL,
    session TEXT,
    created_at INTEGER NOT NULL,
    started_at INTEGER,
    ended_at INTEGER,
    tokens REAL,
    cost_usd REAL,
    terms TEXT,
    reason TEXT,
    prompt TEXT NOT NULL,
    result TEXT,
    error TEXT
  );
  CREATE INDEX delegations_by_age ON delegations (created_at);
  -- Partial, so that a plain delegation which went well costs nothing here.
  CREATE INDEX delegations_of_session ON delegations (session, id) WHERE session IS NOT NULL;
  CREATE INDEX delegations_of_root ON delegations (root_id, id) WHERE parent_id IS NOT NULL;
  CREATE INDEX delegations_unfinished ON delegations (id) WHERE ended_at IS NULL;
  CREATE INDEX delegations_failed ON delegations (agent, ended_at)
    WHERE status IN ('failed', 'timeout', 'target_disconnected') AND started_at IS NOT NULL;

  CREATE TABLE health (
    step INTEGER NOT NULL,
    agent TEXT NOT NULL,
    at INTEGER NOT NULL,
    tally BLOB NOT NULL,
    PRIMARY KEY (step, agent, at)
  );
`;

const SESSIONS = `
  CREATE TABLE sessions (
    id TEXT NOT NULL PRIMARY KEY,
    state TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    private INTEGER NOT NULL,
    record TEXT NOT NULL
  );
  CREATE INDEX sessions_by_age ON sessions (created_at, id);
  CREATE INDEX sessions_by_state ON sessions (state, created_at, id);
  CREATE INDEX sessions_by_thread ON sessions (record ->> 'thread', created_at, id);

  CREATE TABLE transcript (
    session TEXT NOT NULL,
    seq INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (session, seq)
  );
`;

const SEARCH = `
  CREATE TABLE calls (
    delegation TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (delegation, text)
  ) WITHOUT ROWID;

  -- Text is folded before it comes here. The rowid is the delegation's.
  CREATE VIRTUAL TABLE search USING fts5 (
    text, content = '', contentless_delete = 1, detail = none,
    tokenize = 'trigram case_sensitive 1'
  );
  CREATE TABLE unindexed (row INTEGER PRIMARY KEY);
  CREATE TABLE indexed_through (row INTEGER NOT NULL);
  INSERT INTO indexed_through VALUES (0);
`;

const CHANGES = `
  CREATE TABLE changes (
    at INTEGER NOT NULL,
    registry TEXT NOT NULL,
    name TEXT NOT NULL,
    action TEXT NOT NULL,
    author TEXT NOT NULL,
    fields TEXT NOT NULL
  );
  CREATE INDEX changes_by_age ON changes (at);
`;

const RITUALS = `
  CREATE TABLE ritual_runs (
    id TEXT NOT NULL PRIMARY KEY,
    unit TEXT NOT NULL,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    record TEXT NOT NULL,
    -- This is what makes a slot or a delivery happen once.
    UNIQUE (unit, name, key)
  );
  CREATE INDEX ritual_runs_by_age ON ritual_runs (record ->> 'at');
  CREATE INDEX ritual_runs_of_unit ON ritual_runs (unit);
  CREATE INDEX ritual_runs_of_entry ON ritual_runs (unit, name);
  CREATE INDEX ritual_runs_unfinished ON ritual_runs (status) WHERE status IN ('queued', 'running');

  -- What is left of a run that retention removed.
  CREATE TABLE spent_claims (digest INTEGER PRIMARY KEY);

  CREATE TABLE ritual_states (
    unit TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (unit, name)
  );

  -- What changed in a run since its record was stored whole.
  CREATE TABLE ritual_attempts (
    run TEXT NOT NULL REFERENCES ritual_runs (id) ON DELETE CASCADE,
    step INTEGER NOT NULL,
    item INTEGER NOT NULL,
    attempt TEXT NOT NULL,
    PRIMARY KEY (run, step, item)
  ) WITHOUT ROWID;

  CREATE TRIGGER ritual_run_stored AFTER UPDATE OF record ON ritual_runs
  BEGIN DELETE FROM ritual_attempts WHERE run = new.id; END;
`;

const VERSION_1 = DELEGATIONS + SESSIONS + SEARCH + CHANGES + RITUALS;

/** `PRAGMA user_version` counts those that were applied. Add to the end; never edit a released one. */
export const MIGRATIONS: readonly string[] = [VERSION_1];
