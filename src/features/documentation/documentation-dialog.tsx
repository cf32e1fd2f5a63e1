import { ArrowLeft, Download, Printer, X } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { INDEX_PAGE, STYLE_FILE } from '../../core/documentation/addresses';
import { startSearch } from '../../core/documentation/assets/site.js';
import { buildCatalogue } from '../../core/documentation/build-catalogue';
import { type Site, searchIndex, siteOf } from '../../core/documentation/site';
import { runCommand } from '../../state/commands';
import { currentProject } from '../../state/project-store';
import { type Theme, useTheme } from '../../state/theme';
import { download } from '../../storage/download';
import { Button, IconButton } from '../../ui/button';
import { DialogFrame } from '../../ui/dialog';
import './documentation.css';

/** The exported page, with the files that would lie beside it supplied by the app. */
function framed(site: Site, path: string, theme: Theme): string {
  // The app's policy reports a base as soon as it is parsed.
  const text =
    site
      .get(path)?.()
      .replace(/<base [^>]*>/, '') ?? '';
  const page = new DOMParser().parseFromString(text, 'text/html');
  for (const each of page.querySelectorAll('link, script, meta[http-equiv]')) each.remove();
  const style = page.head.appendChild(page.createElement('style'));
  style.textContent = `${site.get(STYLE_FILE)?.()}@media screen { :root { color-scheme: ${theme} } }`;
  return `<!doctype html>${page.documentElement.outerHTML}`;
}

export function DocumentationDialog({ close }: { close(): void }): ReactNode {
  const theme = useTheme();
  const frame = useRef<HTMLIFrameElement>(null);
  const [{ site, index }] = useState(() => {
    const project = currentProject();
    const catalogue = buildCatalogue(project, project.manifest.dialect);
    return { site: siteOf(catalogue), index: searchIndex(catalogue) };
  });
  const [trail, setTrail] = useState([INDEX_PAGE]);
  const [path = INDEX_PAGE, anchor = ''] = trail.at(-1)?.split('#') ?? [];
  const text = useMemo(() => framed(site, path, theme), [site, path, theme]);

  const follow = (event: MouseEvent): void => {
    const link = event
      .composedPath()
      .find((node): node is Element => 'localName' in node && node.localName === 'a');
    const href = link?.getAttribute('href');
    if (!href) return;
    event.preventDefault();
    if (link?.hasAttribute('download')) download(href, site.get(href)?.() ?? '', 'text/plain');
    else if (event.type === 'click') setTrail((earlier) => [...earlier, href]);
  };
  const prepare = (): void => {
    const view = frame.current?.contentWindow;
    if (!view) return;
    startSearch(view.document, index);
    view.addEventListener('click', follow);
    view.addEventListener('auxclick', follow);
    view.addEventListener('keydown', (event) => {
      if (event.key === 'Escape' && !event.defaultPrevented) close();
    });
    const target = anchor ? view.document.getElementById(anchor) : null;
    target?.classList.add('target');
    target?.scrollIntoView();
    view.focus();
  };
  return (
    <DialogFrame className="documentation" label="Documentation" close={close}>
      <div className="row documentation-bar">
        <IconButton
          icon={ArrowLeft}
          label="Back"
          disabled={trail.length < 2}
          onSelect={() => setTrail(trail.slice(0, -1))}
        />
        <strong className="spacer">Documentation</strong>
        <Button tone="quiet" icon={Printer} onClick={() => frame.current?.contentWindow?.print()}>
          Print
        </Button>
        <Button data-autofocus icon={Download} onClick={() => runCommand('export-documentation')}>
          Export as zip
        </Button>
        <IconButton icon={X} label="Close" onSelect={close} />
      </div>
      {/* A new frame for each step keeps the pages out of the browser's own history. */}
      <iframe key={trail.length} ref={frame} title="Documentation" srcDoc={text} onLoad={prepare} />
    </DialogFrame>
  );
}
