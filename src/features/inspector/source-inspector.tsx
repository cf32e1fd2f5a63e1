import { DatabaseSearch, Plus, SquareFunction, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { z } from 'zod';
import type { Outline } from '../../core/compiler/outline';
import { extractionSchema, rootSchema, stageSchema } from '../../core/dvpd/document-schema';
import { DEFAULT_PROFILE_NAME } from '../../core/dvpd/profile';
import { setValue } from '../../core/edits/edit';
import { isJsonObject, type JsonPath, valueAt } from '../../core/json/json-value';
import { sourceQueryOf } from '../../core/staging/source-query';
import { runCommand } from '../../state/commands';
import { problemsByFile } from '../../state/problems';
import { useProject } from '../../state/project-store';
import { renameSourceTo } from '../../state/renames';
import { Button } from '../../ui/button';
import { Property, Section } from '../../ui/property';
import { DeliverySection } from './delivery-section';
import { DvpdProperty, type Subject, useProfileOptions } from './dvpd-property';
import { Extensions } from './extensions-section';
import { InspectorFrame } from './inspector-frame';
import { QuerySection } from './query-section';

export function SourceInspector({ outline }: { outline: Outline }): ReactNode {
  const { file } = outline;
  const problems = useProject((project) => problemsByFile(project).get(file));
  const profiles = useProfileOptions();
  const at = <S extends z.ZodObject>(schema: S, path: JsonPath): Subject<S> => {
    const raw = valueAt(outline.raw, path);
    return {
      schema,
      raw: isJsonObject(raw) ? raw : {},
      set: (key, value) => setValue(file, [...path, key], value),
    };
  };
  const [root, extraction] = [at(rootSchema, []), at(extractionSchema, ['data_extraction'])];
  const stagePaths =
    outline.stages.length > 0 ? outline.stages.map(({ path }) => path) : [['stage_properties', 0]];
  const query = sourceQueryOf(outline);
  const lead = (
    <>
      <Property
        label="Name"
        value={outline.name}
        onChange={(name) => renameSourceTo(file, String(name))}
      />
      <DvpdProperty of={root} name="pipeline_comment" label="Description" isMultiline />
      <div className="row">
        <Button icon={Plus} onClick={() => runCommand('add-field')}>
          Add columns
        </Button>
        <Button
          icon={SquareFunction}
          aria-label="Add a computed column"
          onClick={() => runCommand('add-computed-field')}
        >
          Computed
        </Button>
      </div>
    </>
  );
  return (
    <InspectorFrame
      icon={query ? <DatabaseSearch /> : <Table2 />}
      title={query ? 'Query source' : 'Source'}
      problems={problems?.filter(({ severity }) => severity !== 'advice')}
      lead={lead}
    >
      {query && <QuerySection query={query} />}
      <DeliverySection outline={outline} at={at} />
      <Section title="Where it is read">
        <DvpdProperty of={root} name="record_source_name_expression" label="Record source" />
        {!query && (
          <>
            <DvpdProperty
              of={extraction}
              name="source_object_schema"
              label="Schema"
              placeholder="landing"
            />
            <DvpdProperty
              of={extraction}
              name="source_object_name"
              label="Table or view"
              placeholder={outline.name}
            />
          </>
        )}
        <DvpdProperty
          of={root}
          name="xvw_persistent_stage"
          label="Persistent stage"
          fallback={false}
        />
      </Section>
      <Section title="Advanced" isFolded>
        <DvpdProperty
          of={root}
          name="model_profile_name"
          label="Model profile"
          help="Gives the hashing rules and technical columns."
          options={profiles}
          fallback={DEFAULT_PROFILE_NAME}
        />
        {stagePaths.map((path) => (
          <div className="boxed" key={path.join()}>
            <DvpdProperty of={at(stageSchema, path)} name="stage_schema" label="Stage schema" />
            <DvpdProperty
              of={at(stageSchema, path)}
              name="stage_table_name"
              label="Stage table"
              placeholder={`${outline.name}_stage`}
            />
            <DvpdProperty
              of={at(stageSchema, path)}
              name="storage_component"
              label="Storage component"
            />
          </div>
        ))}
        <DvpdProperty of={extraction} name="fetch_module_name" label="Fetch module" />
        <DvpdProperty of={root} name="pipeline_revision_tag" label="Revision" />
        <DvpdProperty of={root} name="dvpd_version" label="DVPD version" />
        <Extensions of={root} />
      </Section>
    </InspectorFrame>
  );
}
