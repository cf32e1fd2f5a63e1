import { create } from 'zustand';
import { notify } from './dialogs';
import { useSaving } from './saving';

/** Whether all of the app is kept in this browser. */
export const useOffline = create<{ isReady: boolean }>(() => ({ isReady: false }));

async function reloadOnceSaved(): Promise<void> {
  await useSaving.getState().flush();
  if (useSaving.getState().status.kind === 'saved') location.reload();
  else notify('Your last changes are not saved. Export the project before you reload.', 'error');
}

function offerReload(text: string): void {
  notify(text, 'info', [{ label: 'Reload', run: () => void reloadOnceSaved() }], { stays: true });
}

/** A tab is never reloaded unasked: it runs its own version until the user leaves it. */
export function keepOffline(): void {
  window.addEventListener('vite:preloadError', () =>
    offerReload('A part of the app could not be loaded. Check the connection, and reload.'),
  );
  // Browsers give service workers only to https and to this computer.
  if (!import.meta.env.PROD || !('serviceWorker' in navigator)) return;
  const workers = navigator.serviceWorker;
  const entry = document.querySelector<HTMLScriptElement>('script[type=module]')?.src;
  const script = new URL('service-worker.js', location.href).href;
  const announce = (): void => {
    if (workers.controller?.scriptURL === script) workers.controller.postMessage(entry);
  };
  workers.onmessage = ({ data }: MessageEvent<{ isLatest: boolean }>) => {
    useOffline.setState({ isReady: true });
    if (!data.isLatest) offerReload('A new version of Vaultwright is ready.');
  };
  workers.oncontrollerchange = announce;
  announce();
  // Without a connection, or where the browser refuses, the app runs on as it is.
  workers
    .register(script)
    .then((registration) => registration?.update())
    .catch(() => undefined);
}
