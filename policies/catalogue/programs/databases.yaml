# Database clients. SQL is read wherever it is given: in an option, an operand or a heredoc.

psql:
  effect: read
  reader: psql
  options:
    -c, --command: text
    -f, --file: &file
      value: text
      effect: unknown
      says: Runs SQL from a file
    -h, --host, -p, --port, -U, --username, -d, --dbname, -F, --field-separator, -P, --pset, -R: text
    -o, --output, -L, --log-file: { value: writes, when: { "|*": unknown } }
    # A variable is pasted into the SQL.
    -v, --set, --variable: { value: text, when: { "*;*, *(*, *\\*": unknown } }
  examples:
    psql app -c 'select count(*) from users': read
    psql -h localhost -U app -Atc '\dt': read
    psql postgres://db.example.com/app -c 'delete from users': destroy
    psql -h localhost -c 'insert into t values (1)': ship
    psql <<< 'drop table users': destroy
    psql -f seed.sql: unknown
    psql app < dump.sql: unknown
    cat dump.sql | psql app: unknown

mysql, mariadb:
  effect: read
  reader: mysql
  options:
    -e, --execute, --init-command: text
    -h, --host, -P, --port, -u, --user, -D, --database, -S, --socket: text
    --tee: writes
    --pager, --delimiter: unknown
  examples:
    mysql -u root app -e 'show tables': read
    mysql -psecret -e 'select 1': read
    mysql --exec='drop table t': unknown
    mysql -e 'drop database app': destroy

sqlite3, sqlite, duckdb:
  effect: read
  reader: sqlite
  operands: text
  options:
    -cmd, --cmd, -c, -s: text
    -init, --init, -f: *file
    -separator, -vfs, -nullvalue, -newline: text
    -A, -Ac, -Ax, -Au, -append, -zip, -ui: unknown
  examples:
    sqlite3 -header -column app.db 'select 1': read
    sqlite3 app.db .tables: read
    sqlite3 app.db 'insert into t values (1)': edit
    sqlite3 ~/.notes/data.db 'insert into t values (1)': ship
    sqlite3 ~/.notes/data.db 'drop table notes': destroy
    sqlite3 app.db '.shell ls': unknown
    duckdb -c "select count(*) from 'data.csv'": read
    duckdb md:app -c 'create table t (a int)': ship

pg_isready: read

pg_dump, mysqldump, mariadb-dump, mongodump, mongoexport:
  effect: outside
  says: Copies a whole database
  options:
    --schema-only, --no-data: { instead: read }
    -f, --file, --result-file, --out: writes
pg_dumpall: secret
pg_restore, mongorestore, mongoimport, mysqlimport:
  effect: ship
  options: { "-c, --clean, --drop": destroy }
createdb, createuser, vacuumdb, reindexdb, pgbench: ship
dropdb, dropuser: { effect: destroy, says: "Drops {operands}" }
pg_ctl, pg_ctlcluster, initdb, postgres, mysqld, mongod: system
redis-server, valkey-server: run

mysqladmin:
  effect: ship
  when: { drop: destroy }

redis-cli, valkey-cli:
  options:
    -h, -p, -n, -u, -a, -s, -r, -i, --user, --pass, --pattern, --count: text
    --scan, --bigkeys, --stat, --latency: { instead: read }
    --eval, --pipe, --cluster, --rdb, -x: unknown
  commands:
    ping, info, dbsize, keys, scan, type, ttl, pttl, exists, get, mget, strlen, hget, hmget: read
    hgetall, hkeys, hvals, hlen, hscan, llen, lrange, lindex, scard, smembers, sismember: read
    sscan, zcard, zcount, zrange, zrevrange, zrangebyscore, zscore, zscan, xlen, xrange: read
    xrevrange, xinfo, xpending, object, time, PING, INFO, DBSIZE, KEYS, SCAN, TYPE, TTL: read
    PTTL, EXISTS, GET, MGET, STRLEN, HGET, HMGET, HGETALL, HKEYS, HVALS, HLEN, HSCAN, LLEN: read
    LRANGE, LINDEX, SCARD, SMEMBERS, SISMEMBER, SSCAN, ZCARD, ZCOUNT, ZRANGE, ZREVRANGE: read
    ZRANGEBYSCORE, ZSCORE, ZSCAN, XLEN, XRANGE, XREVRANGE, XINFO, XPENDING, OBJECT, TIME: read
    "flush*, *del, unlink, *trim, *rem":
      effect: destroy
      says: Deletes from Redis
    "config*, acl*": [secret, system]
    "*": { effect: ship, says: Writes to Redis }
  examples:
    redis-cli -p 6380 GET cart: read
    redis-cli set cart 1: ship
    redis-cli -h cache.example.com FLUSHALL: destroy

# Its queries are JavaScript, which can do anything.
mongosh, mongo:
  effect: unknown
  options:
    --eval: { value: text, when: { "*.drop*, *.delete*, *.remove*": destroy } }
  examples:
    mongosh app --eval 'db.dropDatabase()': [destroy, unknown]
