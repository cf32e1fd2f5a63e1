import { parquetWriteBuffer } from 'hyparquet-writer';

const data = Array.from({ length: 64 }, (_, at) => (at < 32 ? null : at));
const columnData = Array.from({ length: 40 }, (_, at) => ({ name: `c${at}`, data, type: 'INT32' }));

export const SOUND_PARQUET = Buffer.from(parquetWriteBuffer({ columnData, codec: 'UNCOMPRESSED' }));

/** In each column, a run of 32 NULLs has become one of two thousand million. */
export const STALLING_PARQUET = Buffer.from(
  SOUND_PARQUET.toString('hex').replaceAll('400040012000', 'feffffff0f00'),
  'hex',
);
