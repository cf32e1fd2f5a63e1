// Some packages come with other projects compiled into their WebAssembly or their bundles, where
// no package.json shows them. Check this list when one of these packages is updated.

const EMSCRIPTEN =
  'Emscripten, with musl and LLVM’s libc++: MIT; Apache-2.0 WITH LLVM-exception. https://emscripten.org';

export const BUILT_IN_PARTS: Readonly<Record<string, readonly string[]>> = {
  '@duckdb/duckdb-wasm': [
    'DuckDB and DuckDB-Wasm: MIT. Copyright Stichting DuckDB Foundation. https://github.com/duckdb/duckdb',
    'Apache Arrow: Apache-2.0. Copyright The Apache Software Foundation. https://arrow.apache.org',
    'RapidJSON: MIT. Copyright THL A29 Limited and Milo Yip. https://rapidjson.org',
    'DuckDB’s own third-party code, which follows. The licences’ texts are at https://github.com/duckdb/duckdb/tree/v1.4.3/third_party',
    'concurrentqueue: BSD-2-Clause and Zlib. Copyright Cameron Desrochers.',
    'cpp-httplib: MIT. Copyright yhirose.',
    'fast_float: MIT.',
    'FastPFor: Apache-2.0.',
    'fmt: MIT. Copyright Victor Zverovich.',
    'FSST: MIT. Copyright CWI, TU Munich and FSU Jena.',
    'HyperLogLog, from Redis: BSD-3-Clause and MIT. Copyright Salvatore Sanfilippo and Art.sy, Inc.',
    'jaro_winkler: MIT. Copyright Max Bachmann.',
    'libpg_query, with PostgreSQL’s parser: BSD-3-Clause and PostgreSQL License. Copyright Lukas Fittl and The PostgreSQL Global Development Group.',
    'Mbed TLS: Apache-2.0.',
    'miniz: MIT. Copyright RAD Game Tools, Valve Software, Rich Geldreich and Tenacious Software LLC.',
    'PCG: MIT. Copyright Melissa O’Neill and PCG Project contributors.',
    'pdqsort: Zlib. Copyright Orson Peters.',
    'RE2: BSD-3-Clause. Copyright The RE2 Authors.',
    'ska_sort: BSL-1.0. Copyright Malte Skarupke.',
    'SkipList: MIT. Copyright Paul Ross.',
    't-digest: Apache-2.0. By Ted Dunning, and in C++ by Derrick R. Burns.',
    'utf8proc: MIT, with data under Unicode’s licence. Copyright Steven G. Johnson and others, Public Software Group e. V. and Unicode, Inc.',
    'vergesort: MIT. Copyright Morwenn.',
    'yyjson: MIT. Copyright YaoYuan.',
    'Zstandard: BSD-3-Clause. Copyright Facebook, Inc.',
    EMSCRIPTEN,
  ],
  '@electric-sql/pglite': [
    'PostgreSQL, with pgcrypto: PostgreSQL License. Copyright The PostgreSQL Global Development Group and The Regents of the University of California. https://www.postgresql.org/about/licence/',
    'OpenSSL: Apache-2.0. Copyright The OpenSSL Project Authors. https://www.openssl.org',
    'ICU: Unicode-3.0. Copyright Unicode, Inc. https://icu.unicode.org',
    'zlib: Zlib. Copyright Jean-loup Gailly and Mark Adler. https://zlib.net',
    'libxml2 and libxslt: MIT. Copyright Daniel Veillard. https://gitlab.gnome.org/GNOME/libxml2',
    'Snowball’s stemmers, in PostgreSQL: BSD-3-Clause. Copyright Martin Porter, Richard Boulton and others. https://snowballstem.org',
    'The time zone database: public domain. https://www.iana.org/time-zones',
    'async-mutex and tinytar, from npm: MIT',
    EMSCRIPTEN,
  ],
  'monaco-editor': [
    'Codicons, the icon font: CC-BY-4.0. Copyright Microsoft Corporation. https://github.com/microsoft/vscode-codicons',
    'DOMPurify: Apache-2.0 OR MPL-2.0. Copyright Cure53 and other contributors. https://github.com/cure53/DOMPurify',
  ],
  'read-excel-file': [
    'saxen: MIT. Copyright Vopilovskii Konstantin and Nico Rehwaldt. https://github.com/nikku/saxen',
  ],
  elkjs: [
    'Eclipse Layout Kernel, unchanged and used under EPL-2.0. Its source is at https://github.com/eclipse-elk/elk',
  ],
};
