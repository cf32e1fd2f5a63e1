const starters = new Map<string, string>();

/**
 * The one way to start a worker. A worker made from an address takes its content security policy
 * from that file's headers, which a static host does not send. One made from a blob inherits ours.
 */
export function startWorker(script: string, type: WorkerType = 'module'): Worker {
  const address = JSON.stringify(new URL(script, location.origin).href);
  const code = type === 'module' ? `import ${address};` : `importScripts(${address});`;
  const starter =
    starters.get(code) ?? URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  starters.set(code, starter);
  return new Worker(starter, { type });
}
