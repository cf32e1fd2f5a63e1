import { ArrowLeft, Columns3, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Field, Mapping, Outline } from '../../core/compiler/outline';
import { fieldSchema, targetSchema } from '../../core/dvpd/document-schema';
import { mapAsKeyHash } from '../../core/edits/content';
import { setValue } from '../../core/edits/edit';
import { markFields } from '../../core/edits/personal';
import { retypeField } from '../../core/edits/sources';
import { unmap } from '../../core/edits/unmap';
import { isMarkedPersonal } from '../../core/model/personal';
import { counted, listed } from '../../core/wording';
import { applyChange, applyDeletion, applyEdit } from '../../state/apply-edit';
import { goTo } from '../../state/canvas-scene';
import { useProject } from '../../state/project-store';
import { renameFieldTo } from '../../state/renames';
import { select } from '../../state/view-store';
import { IconButton } from '../../ui/button';
import { Glyph } from '../../ui/glyph';
import { Property, Section } from '../../ui/property';
import { DvpdProperty, TYPE_LIST } from './dvpd-property';
import { Extensions } from './extensions-section';
import { HardRuleSection } from './hard-rule-section';
import { CommandList, InspectorFrame, ListRow } from './inspector-frame';
import { PersonalCheckbox } from './privacy-section';
import { ProfileSection } from './profile-section';

const ACTIONS = ['map-hub', 'map-link', 'map-satellite', 'ignore', 'unmap'];

function MappingRow({ outline, mapping }: { outline: Outline; mapping: Mapping }): ReactNode {
  const table = outline.tables.find(({ name }) => name === mapping.table);
  const column = mapping.column?.name;
  const show = (): void =>
    table &&
    goTo(table.id, column ? { kind: 'columns', table: table.id, columns: [column] } : undefined);
  const remove = (): unknown =>
    applyDeletion(
      'Remove the mapping',
      unmap(outline.file, mapping.field, Number(mapping.path.at(-1))),
    );
  return (
    <ListRow
      icon={table && <Glyph kind={table.stereotype} />}
      label={mapping.table}
      detail={column?.toLowerCase() ?? 'hash key'}
      onClick={show}
    >
      <IconButton icon={X} label={`Remove the mapping to ${mapping.table}`} onClick={remove} />
    </ListRow>
  );
}

function AdvancedMapping({
  outline: { file },
  field,
}: {
  outline: Outline;
  field: Field;
}): ReactNode {
  const parents = [...useProject(({ vault }) => vault).tables.values()].filter(
    ({ table, draft }) => 'keyColumn' in table && !draft,
  );
  const setRoles = (mapping: Mapping, typed: string): void => {
    const roles = typed.split(/[\s,]+/).filter(Boolean);
    void applyChange(
      'Change roles',
      setValue(file, [...mapping.path, 'relation_names'], roles.length > 0 ? roles : undefined),
    );
  };
  return (
    <>
      {field.mappings.map((mapping) => (
        <Property
          key={mapping.path.join()}
          label={`Roles in ${mapping.table}`}
          help={targetSchema.shape.relation_names.description}
          placeholder="/"
          value={mapping.namesRelations ? mapping.relations.join(', ').toLowerCase() : ''}
          onChange={(typed) => setRoles(mapping, String(typed))}
        />
      ))}
      <Property
        label="Use as the hash key of"
        help={targetSchema.shape.use_as_key_hash.description}
        value=""
        options={[
          { value: '', label: 'Choose a hub or link' },
          ...parents.map(({ id, table }) => ({ value: id, label: table.name })),
        ]}
        onChange={(id) =>
          applyChange('Use as a hash key', mapAsKeyHash(file, field.name, String(id)))
        }
      />
    </>
  );
}

export function FieldInspector({
  outline,
  names,
}: {
  outline: Outline;
  names: readonly string[];
}): ReactNode {
  const { file } = outline;
  const field =
    names.length === 1 ? outline.fields.find(({ name }) => name === names[0]) : undefined;
  const back = (
    <ul>
      <ListRow
        icon={<ArrowLeft />}
        label={outline.name}
        onClick={() => select({ kind: 'source', file })}
      />
    </ul>
  );
  const frame = { icon: <Columns3 />, deleteCommand: 'delete-fields' };
  if (!field) {
    return (
      <InspectorFrame
        {...frame}
        title={counted(names.length, 'source column')}
        lead={
          <>
            {back}
            <p className="muted">{listed(names, 12)}</p>
          </>
        }
      >
        <Section title="Drag them onto the canvas, or">
          <CommandList ids={[...ACTIONS, 'mark-personal', 'unmark-personal']} />
        </Section>
      </InspectorFrame>
    );
  }
  const of = {
    schema: fieldSchema,
    raw: field.raw,
    set: (key: string, value: unknown) => setValue(file, [...field.path, key], value),
  };
  const lead = (
    <>
      {back}
      <div className="columns-2">
        <Property
          label="Name"
          value={field.name}
          onChange={(name) => renameFieldTo(file, field.name, String(name))}
        />
        <Property
          label="Type"
          list={TYPE_LIST}
          value={field.type.trim()}
          onChange={(type) =>
            applyChange('Change the type', retypeField(file, field.name, String(type)))
          }
        />
      </div>
      <DvpdProperty of={of} name="field_comment" label="Description" isMultiline />
      <PersonalCheckbox
        checked={isMarkedPersonal(field)}
        onChange={(isSet) => applyEdit('Change “Personal”', markFields(file, [field.name], isSet))}
      />
    </>
  );
  return (
    <InspectorFrame
      {...frame}
      title={field.isComputed ? 'Computed column' : 'Source column'}
      lead={lead}
    >
      <Section title={field.mappings.length > 0 ? 'Mapped to' : 'Drag it onto the canvas, or'}>
        {field.mappings.length > 0 && (
          <ul>
            {field.mappings.map((mapping) => (
              <MappingRow key={mapping.path.join()} outline={outline} mapping={mapping} />
            ))}
          </ul>
        )}
        <CommandList ids={ACTIONS} />
      </Section>
      <HardRuleSection key={`${file} ${field.name}`} outline={outline} field={field} />
      <ProfileSection file={file} field={field.name} />
      <Section title="Advanced" isFolded>
        <DvpdProperty of={of} name="field_value" label="Constant value" />
        <DvpdProperty of={of} name="needs_encryption" label="Needs encryption" fallback={false} />
        <AdvancedMapping outline={outline} field={field} />
        <Extensions of={of} />
      </Section>
    </InspectorFrame>
  );
}
