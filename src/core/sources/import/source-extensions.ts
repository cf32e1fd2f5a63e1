/** What the picker offers, and what is taken from a folder or zip. */
const SOURCE_EXTENSIONS = [
  '.sql',
  '.ddl',
  '.csv',
  '.tsv',
  '.xlsx',
  '.xlsm',
  '.json',
  '.jsonl',
  '.ndjson',
  '.parquet',
] as const;

export function isSourceFile(path: string): boolean {
  // Excel keeps a lock file beside an open workbook.
  const isLock = /(^|\/)~\$[^/]*$/.test(path);
  return !isLock && SOURCE_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(extension));
}
