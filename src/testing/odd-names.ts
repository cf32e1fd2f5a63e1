/** Names that mean something to JavaScript or to a file system, or that one takes for the same. */
export const ODD_NAMES = [
  ...['__proto__', 'constructor', 'toString', '../x', '..', '/root', 'c:\\y', 'CON', 'nul.txt'],
  ...['a:b', 'a?b', 'dot.', '.git', 'node_modules', 'x.dvpd', 'Twin', 'twin', 'é', 'e\u0301'],
  ...['straße', 'STRASSE', `${'long'.repeat(80)}1`, `${'long'.repeat(80)}2`, '語'.repeat(100)],
];
