import { messages, PGlite, protocol } from '@electric-sql/pglite';
import { pgcrypto } from '@electric-sql/pglite/contrib/pgcrypto';
import { bulkText, type Engine, type Row } from './engine';

const BOOLEAN_TYPE = 16;

/** PostgreSQL in WebAssembly. It finds its own files, in Node and in a bundle. */
export async function openPostgres(): Promise<Engine> {
  const database = await PGlite.create({ extensions: { pgcrypto } });
  // With the default memory, a large `IN (SELECT …)` is searched row by row instead of hashed.
  await database.exec("SET TIME ZONE 'UTC'; SET work_mem = '256MB'");

  async function rollingBack<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      await database.exec('ROLLBACK');
      throw error;
    }
  }

  return {
    dialect: 'postgres',
    async run(script) {
      await rollingBack(database.exec(script));
    },
    // The wire protocol carries text. `exec` would turn it into numbers and dates.
    async query(text, mostRows = Infinity) {
      const reply = await rollingBack(database.execProtocol(protocol.serialize.query(text)));
      // After a statement such as COPY TO PROGRAM, every answer would be an empty result.
      if (reply.messages.length === 0)
        throw new Error(
          'PostgreSQL has stopped at a statement that it cannot run here. Empty the database.',
        );
      let fields: readonly { name: string; dataTypeID: number }[] = [];
      let rows: Row[] = [];
      let isComplete = false;
      for (const message of reply.messages) {
        const endsStatement = message instanceof messages.CommandCompleteMessage;
        if (message instanceof messages.RowDescriptionMessage) {
          [fields, rows, isComplete] = [message.fields, [], false];
        } else if (message instanceof messages.DataRowMessage && rows.length < mostRows) {
          rows.push(
            message.fields.map((value, index) =>
              value !== null && fields[index]?.dataTypeID === BOOLEAN_TYPE
                ? String(value === 't')
                : value,
            ),
          );
        } else if (endsStatement) {
          if (isComplete) [fields, rows] = [[], []];
          isComplete = true;
        }
      }
      return { columns: fields.map(({ name }) => name), rows };
    },
    async append(target, rows) {
      const blob = new Blob([bulkText(rows)]);
      await rollingBack(database.exec(`COPY ${target} FROM '/dev/blob' (FORMAT csv)`, { blob }));
    },
    close: () => database.close(),
  };
}
