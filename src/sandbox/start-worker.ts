const starters = new Map<string, string>();

/**
 * Firefox takes a blob worker's static imports past the service worker, so they would fail offline.
 * Messages do not wait for a dynamic import, and are held until the module listens.
 */
function moduleStarter(address: string): string {
  return `const held = [];
const hold = ({ data, ports }) => held.push({ data, ports: [...ports] });
addEventListener('message', hold);
import(${address}).then(() => {
  removeEventListener('message', hold);
  for (const message of held.splice(0)) dispatchEvent(new MessageEvent('message', message));
}, reportError);`;
}

/**
 * The one way to start a worker. A worker made from an address takes its content security policy
 * from that file's headers, which a static host does not send. One made from a blob inherits ours.
 */
export function startWorker(script: string, type: WorkerType = 'module'): Worker {
  const address = JSON.stringify(new URL(script, location.origin).href);
  const code = type === 'module' ? moduleStarter(address) : `importScripts(${address});`;
  const starter =
    starters.get(code) ?? URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  starters.set(code, starter);
  return new Worker(starter, { type });
}
