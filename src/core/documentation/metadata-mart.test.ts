import { expect, it } from 'vitest';
import { chainProject, NASTY, wideProject } from '../../testing/documented';
import { onEachEngine, TestVault } from '../../testing/test-vault';
import { buildCatalogue } from './build-catalogue';
import { metadataMartScript } from './metadata-mart';

onEachEngine((engine) => {
  const fill = async (project) => {
    await engine().run(metadataMartScript(buildCatalogue(project, engine().dialect)));
    return new TestVault(engine(), project);
  };

  it('holds more rows than one insert takes', async () => {
    const vault = await fill(wideProject(40));
    const [[count, distinct]] = await vault.rows(
      `SELECT count(*), count(DISTINCT object_id || column_name) FROM vault_meta.catalogue_columns`,
    );
    expect(Number(count)).toBeGreaterThan(500);
    expect(distinct).toBe(count);
  });

  it('holds only the latest catalogue, however often it is run, with texts as they are', async () => {
    await fill(chainProject());
    await fill(chainProject(NASTY));
    const vault = await fill(chainProject(NASTY));
    expect(
      await vault.lines(
        'SELECT object_id, object_kind FROM vault_meta.catalogue_objects ORDER BY 1',
      ),
    ).toEqual([
      'mart.dim Type 1 dimension',
      'source:feed Source',
      'source:scores Query source',
      'vault.info Satellite',
      'vault.item Hub',
      'vault.rating Satellite',
    ]);
    expect(
      await vault.rows(`SELECT area_owner, object_id FROM vault_meta.catalogue_areas
        JOIN vault_meta.catalogue_area_objects USING (area_name) ORDER BY 2`),
    ).toEqual([
      [NASTY, 'vault.info'],
      [NASTY, 'vault.item'],
    ]);
    expect(
      await vault.column(`SELECT object_id FROM vault_meta.catalogue_columns
        WHERE is_personal AND column_name = 'surname' ORDER BY 1`),
    ).toEqual(['mart.dim', 'source:feed', 'vault.info']);
  });

  it('leads from a mart’s column back to the delivered fields', async () => {
    const vault = await fill(chainProject());
    expect(
      await vault.lines(`WITH RECURSIVE back (step, id, name) AS (
          SELECT 0, CAST('mart.dim' AS TEXT), CAST('score' AS TEXT)
          UNION ALL SELECT step + 1, from_object_id, from_column
          FROM back JOIN vault_meta.catalogue_lineage ON to_object_id = id AND to_column = name)
        SELECT id, name FROM back WHERE step > 0 ORDER BY step, name`),
    ).toEqual([
      'vault.rating score',
      'source:scores score',
      'vault.info label',
      'source:feed label',
      'source:feed first',
      'source:feed last',
    ]);
  });
});
