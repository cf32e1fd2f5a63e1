import { type Plugin, runnerImport } from 'vite';

export const jsonSchemas: Plugin = {
  name: 'json-schemas',
  apply: (_config, { command, isSsrBuild }) => command === 'build' && !isSsrBuild,
  async generateBundle() {
    // Imported late, so that reading the config does not load the product.
    const { module } = await runnerImport<typeof import('../src/core/project/file-schemas.ts')>(
      './src/core/project/file-schemas.ts',
    );
    for (const [name, schema] of Object.entries(module.fileSchemas())) {
      const source = `${JSON.stringify(schema, null, 2)}\n`;
      this.emitFile({ type: 'asset', fileName: `schemas/${name}.schema.json`, source });
    }
  },
};
