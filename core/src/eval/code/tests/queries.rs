use super::check;
use crate::parse::languages::Language;

#[test]
fn reads_sql() {
    let cases = [
        ("SELECT 'drop table a; it''s', \"delete\" FROM t FOR UPDATE; -- drop table b\n/* truncate c */", ""),
        ("select truncate(1.5, 0), replace(a, 'b', 'c') from t where id = §", ""),
        ("select 'it\\'s; drop table a'", ""),
        ("EXPLAIN DELETE FROM t; SHOW CREATE TABLE t\\G", ""),
        ("\\dt+ public.*\n\\x\n.schema users\nPRAGMA table_info(users);", ""),
        ("PRAGMA journal_mode=wal", "change"),
        ("select pg_terminate_backend(1)", "change"),
        ("INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET b = 1", "change"),
        ("CREATE TABLE t (a int REFERENCES u (id) ON DELETE CASCADE)", "change"),
        ("GRANT DELETE, TRUNCATE ON t TO u; DROP INDEX i; DROP VIEW v", "change"),
        ("DROP TABLE IF EXISTS public.\"Leads\"", "drop the table public.Leads"),
        ("drop schema public cascade", "drop the schema public"),
        ("/*!50000 DROP DATABASE `shop` */", "drop the database shop"),
        ("select 1; # it's\nDROP TABLE a; # isn't", "drop the table a"),
        ("BEGIN; TRUNCATE TABLE a, b; COMMIT", "empty the table a"),
        ("CREATE TEMP TABLE t (a int); DELETE FROM t; DROP TABLE IF EXISTS t", "change"),
        ("CREATE TEMP TABLE t (a int); DROP TABLE t; DROP TABLE t", "change; drop the table t"),
        ("CREATE TEMP TABLE t (a int); DROP TABLE t, u", "change; drop the table t"),
        ("BEGIN; DELETE FROM t; SELECT count(*) FROM t; ROLLBACK", "change"),
        ("BEGIN; DELETE FROM t; COMMIT; ROLLBACK", "delete every row of t"),
        ("START TRANSACTION; DROP TABLE t; ROLLBACK", "drop the table t"),
        ("DELETE FROM t; ROLLBACK", "delete every row of t"),
        ("DELETE FROM t", "delete every row of t"),
        ("DELETE FROM t WHERE id = 3 AND 1=1", "change"),
        ("DELETE FROM t WHERE id = 3 OR (1 = 1)", "delete every row of t"),
        ("DELETE FROM t LIMIT 10", "change"),
        ("UPDATE t SET a = (SELECT b FROM u WHERE c = 1)", "overwrite every row of t"),
        ("UPDATE t SET a = 1 WHERE b IN (SELECT 1)", "change"),
        ("WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d WHERE a = 1", "delete every row of t"),
        ("EXPLAIN ANALYZE DELETE FROM t", "delete every row of t"),
        ("DO $$ BEGIN EXECUTE 'DROP TABLE a'; END $$", "drop the table a"),
        ("DO $x$ BEGIN IF true THEN TRUNCATE a; END IF; END $x$", "empty the table a"),
        ("ALTER TABLE t DROP COLUMN a", "drop the column a"),
        ("ALTER TABLE t ALTER a DROP NOT NULL, DROP CONSTRAINT c", "change"),
        ("DROP TABLE IF EXISTS #rows; PRAGMA wal_checkpoint(TRUNCATE)", "change"),
        ("DROP MEASUREMENT cpu", "drop the measurement cpu"),
        ("DROP SERIES FROM cpu", "drop every series of cpu"),
        ("DROP SERIES FROM cpu WHERE host = 'a'", "change"),
        ("MATCH (n) DETACH DELETE n", "delete everything that the pattern matches"),
        ("MATCH (n:User {id: 3}) DELETE n", "change"),
        ("\\! rm -rf x", "shell rm -rf x"),
        (".shell ls\n.output ../out\n.once |wc", "shell ls; write ../out; shell wc"),
        ("\\copy (select * from t) to 'out.csv' csv", "write out.csv"),
        ("COPY t FROM PROGRAM 'curl x'", "shell curl x; change"),
        ("SELECT * FROM t INTO OUTFILE '/x'", "write /x"),
        ("select readfile('.env')", "read .env"),
        ("\\i setup.sql", "unknown"),
        ("select 'drop table a' \\gexec", "drop the table a; unknown"),
    ];
    check(Language::Sql, &cases);
}

#[test]
fn reads_redis() {
    let cases = [
        ("GET flushall", ""),
        ("config get maxmemory\r\nKEYS *", ""),
        ("CONFIG SET dir /x", "change"),
        ("del a", "change"),
        ("FlushAll ASYNC", "delete every key of every Redis database"),
        ("select 2\n\"flushdb\"", "delete every key of the Redis database"),
        ("EVAL \"return redis.call('FLUSHDB')\" 0", "delete every Redis key"),
        ("EVAL \"return 1\" 0", "unknown"),
    ];
    check(Language::Redis, &cases);
}
