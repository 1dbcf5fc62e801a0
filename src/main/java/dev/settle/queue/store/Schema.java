package dev.settle.queue.store;

import java.sql.SQLException;
import java.util.List;

/**
 * The tables, as the steps that build them. A store's version is the number of steps that it has taken. A step that
 * has been released is never edited: a change is one more step, in SQL that both databases understand.
 */
record Schema(List<String> steps) {
    static final Schema CURRENT = new Schema(List.of("""
            CREATE TABLE settle_sync (
              cluster TEXT NOT NULL, name TEXT NOT NULL, server TEXT NOT NULL, revision BIGINT NOT NULL,
              synced_at BIGINT NOT NULL, warnings TEXT NOT NULL, absences TEXT NOT NULL,
              PRIMARY KEY (cluster, name));
            CREATE TABLE settle_job (
              cluster TEXT NOT NULL, uid TEXT NOT NULL, api_version TEXT NOT NULL, kind TEXT NOT NULL,
              namespace TEXT NOT NULL, name TEXT NOT NULL, type TEXT NOT NULL, framework TEXT NOT NULL,
              parent_job TEXT NOT NULL, queue TEXT NOT NULL, local_queue TEXT NOT NULL, status TEXT NOT NULL,
              reason TEXT NOT NULL, message TEXT NOT NULL, requests TEXT NOT NULL, backlog TEXT, labels TEXT NOT NULL,
              annotations TEXT NOT NULL, runtime_status TEXT NOT NULL, created_at BIGINT NOT NULL, activated_at BIGINT,
              finished_at BIGINT, deleted_at BIGINT,
              PRIMARY KEY (cluster, uid));
            CREATE INDEX settle_job_live ON settle_job (cluster, deleted_at);
            CREATE TABLE settle_task (
              cluster TEXT NOT NULL, uid TEXT NOT NULL, job_uid TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,
              member_role TEXT NOT NULL, node_name TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL,
              message TEXT NOT NULL, exit_code BIGINT, restarts BIGINT NOT NULL, requests TEXT NOT NULL,
              created_at BIGINT NOT NULL, started_at BIGINT, finished_at BIGINT, deleted_at BIGINT,
              PRIMARY KEY (cluster, uid));
            CREATE INDEX settle_task_live ON settle_task (cluster, deleted_at);
            CREATE INDEX settle_task_job ON settle_task (job_uid);
            CREATE TABLE settle_queue (
              cluster TEXT NOT NULL, uid TEXT NOT NULL, quota_type TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,
              parent TEXT NOT NULL, status TEXT NOT NULL, message TEXT NOT NULL, min_resources TEXT NOT NULL,
              max_resources TEXT NOT NULL, used TEXT NOT NULL, reserved TEXT NOT NULL, waiting TEXT NOT NULL,
              free TEXT NOT NULL, flavors TEXT NOT NULL, active_jobs BIGINT NOT NULL, waiting_jobs BIGINT NOT NULL,
              notes TEXT NOT NULL, labels TEXT NOT NULL, created_at BIGINT NOT NULL, deleted_at BIGINT,
              PRIMARY KEY (cluster, uid));
            CREATE TABLE settle_node (
              cluster TEXT NOT NULL, uid TEXT NOT NULL, name TEXT NOT NULL, ip TEXT NOT NULL, ready BIGINT NOT NULL,
              cordoned BIGINT NOT NULL, card_type TEXT NOT NULL, labels TEXT NOT NULL, taints TEXT NOT NULL,
              allocatable TEXT NOT NULL, used TEXT NOT NULL,
              PRIMARY KEY (cluster, uid));
            CREATE TABLE settle_pod (
              cluster TEXT NOT NULL, uid TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL, node_name TEXT NOT NULL,
              status TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL, requests TEXT NOT NULL, parts TEXT NOT NULL,
              placement TEXT,
              PRIMARY KEY (cluster, uid))
            """));

    int version() {
        return steps.size();
    }

    /** The version of a store: zero if it is empty. One that is newer than this schema is refused. */
    int versionOf(Sql sql, StoreAddress address) throws SQLException, StoreException {
        if (sql.query(address.tableQuery(), List.of("settle_schema"), row -> true)
                .isEmpty()) {
            return 0;
        }
        int found = sql.query("SELECT MAX(version) FROM settle_schema", List.of(), row -> row.getInt(1))
                .get(0);
        if (found > version()) {
            throw new StoreException("the store " + address + " has schema version " + found
                    + ", and this settle knows " + version() + "; upgrade settle, or name another store with --store");
        }
        return found;
    }

    void migrate(Sql sql, int from) throws SQLException {
        if (from == 0) {
            sql.run(List.of("CREATE TABLE settle_schema (version BIGINT PRIMARY KEY)"));
        }
        for (int step = from; step < version(); step++) {
            sql.run(List.of(steps.get(step).split(";", -1)));
            sql.update("INSERT INTO settle_schema (version) VALUES (?)", List.of(step + 1));
        }
    }
}
