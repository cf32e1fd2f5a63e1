import font from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline';
import fontLicence from '@fontsource-variable/inter/LICENSE?raw';
import base from './assets/base.css?raw';
import content from './assets/content.css?raw';
import diagrams from './assets/diagrams.css?raw';
import header from './assets/header.css?raw';
import kinds from './assets/kinds.css?raw';
import print from './assets/print.css?raw';
import tables from './assets/tables.css?raw';

const fontFace = `@font-face {\n  font-family: "Inter Variable";\n  font-weight: 100 900;\n  src: url("${font}");\n}\n`;

/** The site's one style sheet. Later parts override earlier ones. */
export const STYLES = [
  base,
  header,
  content,
  kinds,
  tables,
  diagrams,
  print,
  `/* The font below:\n\n${fontLicence}*/\n${fontFace}`,
].join('\n');
