// Some packages come with other projects compiled into their WebAssembly or their bundles, where
// no package.json shows them. Check this list when one of these packages is updated.

const EMSCRIPTEN =
  'Emscripten, with musl and LLVM’s libc++: MIT; Apache-2.0 WITH LLVM-exception. https://emscripten.org';

export const BUILT_IN_PARTS: Readonly<Record<string, readonly string[]>> = {
  '@duckdb/duckdb-wasm': [
    'DuckDB and DuckDB-Wasm: MIT. Copyright Stichting DuckDB Foundation. https://github.com/duckdb/duckdb',
    'Apache Arrow: Apache-2.0. Copyright The Apache Software Foundation. https://arrow.apache.org',
    'RapidJSON: MIT. Copyright THL A29 Limited and Milo Yip. https://rapidjson.org',
    'DuckDB’s own third-party code, with each licence at https://github.com/duckdb/duckdb/tree/v1.4.0/third_party: concurrentqueue, cpp-httplib, fast_float, FastPFor, fmt, FSST, HyperLogLog, jaro_winkler, libpg_query, Mbed TLS, miniz, PCG, pdqsort, RE2, ska_sort, SkipList, t-digest, utf8proc, vergesort, yyjson and Zstandard',
    EMSCRIPTEN,
  ],
  '@electric-sql/pglite': [
    'PostgreSQL, with pgcrypto: PostgreSQL License. Copyright The PostgreSQL Global Development Group and The Regents of the University of California. https://www.postgresql.org/about/licence/',
    'OpenSSL: Apache-2.0. Copyright The OpenSSL Project Authors. https://www.openssl.org',
    'ICU: Unicode-3.0. Copyright Unicode, Inc. https://icu.unicode.org',
    'zlib: Zlib. Copyright Jean-loup Gailly and Mark Adler. https://zlib.net',
    'libxml2 and libxslt: MIT. Copyright Daniel Veillard. https://gitlab.gnome.org/GNOME/libxml2',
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
