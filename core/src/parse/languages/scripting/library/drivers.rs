//! The names that database libraries share, in every language.

/// Modules and classes.
pub const DRIVERS: &str = "asyncpg duckdb motor MySQLdb mysql pymongo pymssql pymysql pyodbc redis sqlalchemy
    @prisma better-sqlite3 ioredis knex mongodb mongoose mysql2 pg postgres sequelize sqlite sqlite3
    Mongo Mysql2 PG Redis Sequel SQLite3 DBI PDO mysqli";
/// Calls that are told where the database is.
pub const OPENERS: &str = "connect create_engine from_url new open sqlite Client Database DatabaseSync MongoClient Pool
    PrismaClient Redis Sequelize StrictRedis createClient createConnection createPool db get_database";
pub const ADDRESS_OPTIONS: &str = "host database dbname connection connectionString filename uri url";
/// Methods that take SQL.
pub const QUERIES: &str = "execute exec_driver_sql exec_query query raw statement unprepared $executeRaw
    $executeRawUnsafe $queryRaw $queryRawUnsafe";
/// These mean other things too, and so count only once a driver is in use.
pub const QUERIES_OF_DRIVERS: &str = "do exec prepare run sql unsafe";
pub const WIPES: &str = "drop_all drop_collection drop_database drop_table dropCollection dropDatabase dropTable
    dropTableIfExists flushall flushAll flushdb flushDb";
