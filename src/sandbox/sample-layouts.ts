import { groupBy } from '../core/collections';
import { InputError } from '../core/problem';
import { snakeCase } from '../core/project/naming';
import { fileName } from '../core/project/paths';
import { deliveryName } from './deliveries';

interface SampleMatch {
  readonly path: string;
  readonly pipeline: string;
  readonly name: string;
}

/**
 * Finds the pipeline of each CSV path in a folder of samples: `<pipeline>/<delivery>.csv`,
 * `<delivery>/<pipeline>.csv`, or `<pipeline>.csv` for a single delivery. Case does not matter.
 */
export function matchSamples(
  paths: readonly string[],
  pipelines: readonly string[],
): { matches: SampleMatch[]; strays: string[] } {
  const spellings = [(name: string) => fileName(name).toLowerCase(), snakeCase];
  const indexes = spellings.map((spell) => ({ spell, byName: groupBy(pipelines, spell) }));
  const pipelineOf = (name: string): string | undefined =>
    indexes
      .map(({ spell, byName }) => byName.get(spell(name)))
      .find((found) => found?.length === 1)?.[0];

  const matches: SampleMatch[] = [];
  const strays: string[] = [];
  for (const path of paths) {
    const [folder, stem] = [path.split('/').slice(0, -1).join('/'), deliveryName(path)];
    const [byFolder, byFile] = [folder === '' ? undefined : pipelineOf(folder), pipelineOf(stem)];
    if (byFolder) matches.push({ path, pipeline: byFolder, name: stem });
    else if (byFile) matches.push({ path, pipeline: byFile, name: folder || 'delivery' });
    else strays.push(path);
  }
  for (const [first, second] of groupBy(
    matches,
    (each) => `${each.pipeline}\n${each.name}`,
  ).values()) {
    if (!second) continue;
    throw new InputError(
      `${first.path} and ${second.path} are both the delivery ${first.name} of ${first.pipeline}. Remove one.`,
    );
  }
  return { matches, strays };
}
