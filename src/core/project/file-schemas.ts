import { z } from 'zod';
import { definitionSchema } from '../derived/definitions';
import { documentJsonSchema, nested, printed, profileJsonSchema } from '../dvpd/json-schema';
import { baselineSchema } from '../migrate/baseline';
import { noteSchema } from '../migrate/migration-notes';
import { diagramSchema, draftSchema } from './diagram';
import { manifestSchema } from './manifest';
import { namingSchema } from './naming';

/** A JSON Schema for each kind of file in a project, made of the schemas that read them. */
export function fileSchemas(): Record<string, object> {
  const manifest = nested(manifestSchema, {
    naming: namingSchema.optional(),
    derived_tables: z.array(definitionSchema).optional(),
  });
  const diagram = nested(diagramSchema, { drafts: z.array(draftSchema).optional() });
  return {
    dvpd: documentJsonSchema(),
    model_profile: profileJsonSchema(),
    vaultwright: printed(manifest, 'Vaultwright project'),
    diagram: printed(diagram, 'Vaultwright view'),
    baseline: printed(baselineSchema, 'Vaultwright baseline'),
    left_behind: printed(noteSchema, 'Vaultwright migration note'),
  };
}
