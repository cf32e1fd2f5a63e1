import type { z } from 'zod';
import type { JsonObject } from '../json/json-value';
import { nearName, quoted } from '../wording';

/** Why a key stops the SQL: without the setting that was meant, other keys or rows would be stored. */
export function misspeltSetting(
  key: string,
  schema: z.ZodObject,
  entry: JsonObject,
): string | undefined {
  if (Object.hasOwn(schema.shape, key) || /^x(?!vw_)/.test(key)) return undefined;
  const meant = nearName(
    key,
    Object.keys(schema.shape).filter((each) => !Object.hasOwn(entry, each)),
  );
  return meant === undefined || /comment|description|revision/.test(meant)
    ? undefined
    : `would be ignored. Write ${quoted(meant)}, or remove it.`;
}
