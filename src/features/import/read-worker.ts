import '../../sandbox/without-eval';
import { expose } from 'comlink';
import { InputError } from '../../core/problem';
import type { ImportPlan } from '../../core/sources/import/plan';
import { readFiles } from '../../core/sources/import/read-files';

/** An error loses its class on the way out of a worker, so a refusal travels as a remark. */
async function read(...given: Parameters<typeof readFiles>): Promise<ImportPlan> {
  try {
    return await readFiles(...given);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const remarks = [{ severity: 'error', message: error.message }] as const;
    return { sources: [], skipped: [], remarks, flavours: [] };
  }
}

export type Read = typeof read;

expose(read);
