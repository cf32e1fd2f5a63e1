import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { CONTENT_POLICY } from '../core/content-policy';
import { InputError } from '../core/problem';
import { isSystemError, systemCause } from './outcome';

const LOOPBACK = '127.0.0.1';

interface Options {
  readonly port: number;
  readonly open: boolean;
}

export async function serve(appFolder: string, options: Options): Promise<void> {
  if (!existsSync(join(appFolder, 'index.html'))) {
    throw new InputError(`The app is missing from ${appFolder}. Build it with "npm run build".`);
  }
  // `dev` looks files up on each request, so the server outlives a new build.
  const files = sirv(appFolder, {
    dev: true,
    etag: true,
    setHeaders: (response) =>
      response
        .setHeader('X-Content-Type-Options', 'nosniff')
        .setHeader('Content-Security-Policy', `${CONTENT_POLICY}; frame-ancestors 'self'`),
  });
  const server = createServer(files).listen(options.port, LOOPBACK);
  try {
    await once(server, 'listening');
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new InputError(
      `Port ${options.port} cannot be used: ${systemCause(error)}. Choose another with --port.`,
    );
  }
  const address = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  console.log(`Vaultwright is at ${address}\nPress Ctrl+C to stop.`);
  if (options.open) await openBrowser(address);
}

async function openBrowser(address: string): Promise<void> {
  try {
    await (await import('open')).default(address);
  } catch {
    console.error('No browser could be started. Open the address yourself.');
  }
}
