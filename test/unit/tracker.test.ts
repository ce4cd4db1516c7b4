import Sqlite from 'better-sqlite3'
import t from 'tap'
import { Sql } from '../../src/store/sql.ts'

t.test('a cached read ends when a delete in another table cascades to its rows', async (t) => {
  const sqlite = new Sqlite(':memory:').exec(`
    CREATE TABLE parents (id TEXT PRIMARY KEY);
    CREATE TABLE children (parent_id TEXT REFERENCES parents (id) ON DELETE CASCADE);
    INSERT INTO parents VALUES ('a');
    INSERT INTO children VALUES ('a');`)
  t.teardown(() => sqlite.close())
  const sql = new Sql(sqlite)
  const count = () => sql.value('SELECT count(*) FROM children')
  const cached = sql.tracker.derive(undefined, count)
  t.equal(cached.value, 1)

  sql.run('INSERT INTO parents VALUES (?)', 'b')
  t.equal(sql.tracker.derive(cached, count), cached, 'an insert there leaves it alone')
  sql.run('DELETE FROM parents WHERE id = ?', 'a')
  t.equal(sql.tracker.derive(cached, count).value, 0)
})
