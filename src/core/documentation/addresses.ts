import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { fileName } from '../project/paths';

export const INDEX_PAGE = 'index.html';
export const TABLES_PAGE = 'tables.html';
export const SOURCES_PAGE = 'sources.html';
export const PROBLEMS_PAGE = 'problems.html';
export const MAPPING_FILE = 'mapping.csv';
export const MART_FILE = 'metadata-mart.sql';
export const STYLE_FILE = 'assets/site.css';
export const SCRIPT_FILE = 'assets/site.js';
export const INDEX_FILE = 'assets/search-index.js';

/** The folders that hold a page for each name of the user's. */
export const PAGE_FOLDERS = ['tables', 'sources', 'areas'] as const;

const LONGEST = 80;

/**
 * A name as a part of an address. It depends on no other name, so links stay good as the model
 * grows. One that had to change gets a fingerprint after `--`, which no unchanged one holds.
 */
export function slug(name: string): string {
  const plain = name.toLowerCase().replace(/[^a-z\d_.]/g, '_');
  const safe = fileName(plain.slice(0, LONGEST));
  if (safe === name) return name;
  return `${safe}--${bytesToHex(sha256(utf8ToBytes(JSON.stringify(name)))).slice(0, 12)}`;
}

export function pagePath(folder: (typeof PAGE_FOLDERS)[number], name: string): string {
  return `${folder}/${slug(name)}.html`;
}
