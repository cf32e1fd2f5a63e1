/** Without an index, it loads the site's own on first use. */
export function startSearch(document: Document, index?: readonly unknown[]): void;
