import { buildCatalogue } from '../../core/documentation/build-catalogue';
import { filesOf, type Site, siteOf } from '../../core/documentation/site';
import { fileName } from '../../core/project/paths';
import { type Job, nextTask, SLICE_MILLISECONDS, withProgress } from '../../state/progress';
import { currentProject, projectName } from '../../state/project-store';
import { download } from '../../storage/download';
import { zipStream } from '../../storage/zip';

async function* pacedFiles(site: Site, { signal, report }: Job): AsyncGenerator<[string, string]> {
  let [done, deadline] = [0, 0];
  for (const file of filesOf(site)) {
    yield file;
    done++;
    if (performance.now() < deadline) continue;
    report({ subject: file[0], share: done / site.size });
    await nextTask();
    if (signal.aborted) return;
    deadline = performance.now() + SLICE_MILLISECONDS;
  }
}

export async function exportDocumentation(): Promise<void> {
  const project = currentProject();
  const site = siteOf(buildCatalogue(project, project.manifest.dialect));
  const zip = await withProgress('Export the documentation', (job) =>
    zipStream(pacedFiles(site, job)),
  );
  if (zip) download(fileName(`${projectName(project)} documentation.zip`), zip, 'application/zip');
}
