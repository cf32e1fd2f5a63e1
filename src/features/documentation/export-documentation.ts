import { buildCatalogue } from '../../core/documentation/build-catalogue';
import { filesOf, siteOf } from '../../core/documentation/site';
import { fileName } from '../../core/project/paths';
import { currentProject, projectName } from '../../state/project-store';
import { download } from '../../storage/download';
import { zipFiles } from '../../storage/zip';

export function exportDocumentation(): void {
  const project = currentProject();
  const zip = zipFiles(filesOf(siteOf(buildCatalogue(project, project.manifest.dialect))));
  download(fileName(`${projectName(project)} documentation.zip`), zip, 'application/zip');
}
