import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { uniqueBy } from '../../core/collections';
import type { Link, Satellite } from '../../core/compiler/outline';
import type { ContentChoice } from '../../core/derived/definitions';
import type { Content, Dimension, Effectivity, Fact } from '../../core/derived/derived-table';
import { loadedSatellites, suggestColumns } from '../../core/derived/suggestions';
import { askName } from '../../state/dialogs';
import { useProject } from '../../state/project-store';
import { IconButton } from '../../ui/button';
import { Checkbox, CheckList } from '../../ui/form';
import { Property, Section } from '../../ui/property';

export function toggled(items: readonly string[], item: string): string[] {
  return items.includes(item) ? items.filter((each) => each !== item) : [...items, item];
}

interface EffectivityProps {
  readonly link: Link;
  readonly effectivity: Effectivity;
  onChange(ids: string[]): void;
}

export function EffectivityChoice({ link, effectivity, onChange }: EffectivityProps): ReactNode {
  const offered = loadedSatellites(useProject().vault, link.id);
  if (offered.length === 0)
    return <p className="help">With no satellite, a relation never ends.</p>;
  return (
    <CheckList
      label="Holds while active in"
      options={offered.map(({ id, name }) => ({ value: id, label: name }))}
      values={effectivity.satellites.map(({ id }) => id)}
      onChange={onChange}
    />
  );
}

interface ColumnsProps {
  readonly satellite: Satellite;
  readonly choice: ContentChoice;
  readonly carried: Content['columns'];
  onChange(choice: ContentChoice): void;
}

function Columns({ satellite, choice, carried, onChange }: ColumnsProps): ReactNode {
  const offered = satellite.dataColumns.map(({ name }) => name.toLowerCase());
  const chosen = choice.columns ?? offered;
  const rename = (column: string, initial: string): void =>
    askName({
      title: `Rename ${column} here`,
      label: 'Name',
      initial,
      action: 'Rename',
      submit(typed) {
        const all = { ...choice.names, [column]: typed.trim().toLowerCase() || column };
        const names = Object.entries(all).filter(([from, to]) => from !== to);
        onChange({ ...choice, names: names.length > 0 ? Object.fromEntries(names) : undefined });
      },
    });
  return offered.map((column) => {
    const own = carried.find((each) => each.column.name.toLowerCase() === column)?.name;
    const toggle = (): void => {
      const wanted = toggled(chosen, column);
      onChange({ ...choice, columns: offered.filter((each) => wanted.includes(each)) });
    };
    return (
      <div key={column} className="chosen-column">
        <Checkbox
          label={own && own !== column ? `${column} as ${own}` : column}
          checked={chosen.includes(column)}
          onChange={toggle}
        />
        {own && (
          <IconButton
            icon={Pencil}
            label={`Rename ${column}`}
            onClick={() => rename(column, own)}
          />
        )}
      </div>
    );
  });
}

interface ContentProps {
  readonly title: string;
  readonly table: Dimension | Fact;
  onChange(choices: ContentChoice[]): void;
}

/** The satellites that the table can reach, and under each chosen one its columns. */
export function ContentSection({ title, table, onChange }: ContentProps): ReactNode {
  const { vault } = useProject();
  const choices = table.definition.satellites;
  const keys = table.kind === 'fact' ? table.keys : [];
  const parents =
    table.kind === 'fact' ? keys.map(({ owner }) => owner.id) : [table.definition.parent];
  const offered = uniqueBy(
    parents.flatMap((id) => loadedSatellites(vault, id)),
    ({ id }) => id,
  ).filter(({ dataColumns }) => table.kind === 'dimension' || dataColumns.length > 0);
  return (
    <Section title={title}>
      {offered.length === 0 && (
        <p className="muted">There is no satellite to take columns from. Add one first.</p>
      )}
      {offered.map((satellite) => {
        const choice = choices.find((each) => each.table === satellite.id);
        const roles = keys.filter(({ owner }) => owner.id === satellite.parent.id);
        const replace = (next: ContentChoice): void =>
          onChange(choices.map((each) => (each === choice ? next : each)));
        const repeatedBy =
          table.kind === 'fact' &&
          table.content.find((each) => each.satellite === satellite)?.repeatedBy;
        const sets =
          table.kind === 'fact'
            ? 'Gives a row for each row of a set.'
            : 'Each column lists its set’s values.';
        return (
          <div key={satellite.id} className="check-list">
            <Checkbox
              label={satellite.name}
              help={satellite.isMultiActive && choice ? sets : undefined}
              checked={choice !== undefined}
              onChange={(isChosen) =>
                onChange(
                  isChosen
                    ? [...choices, suggestColumns(vault, satellite)]
                    : choices.filter((each) => each !== choice),
                )
              }
            />
            {choice && (
              <div className="chosen-columns">
                {roles.length > 1 && (
                  <Property
                    label="Of the role"
                    value={choice.key ?? roles[0]?.name}
                    options={roles.map(({ name }) => ({ value: name, label: name }))}
                    onChange={(key) => replace({ ...choice, key: String(key) })}
                  />
                )}
                {repeatedBy && (
                  <Checkbox
                    label="Its numbers are not summed"
                    help={`${repeatedBy.name} repeats them on several rows. That suits a price, not a total.`}
                    checked={choice.not_summed === true}
                    onChange={(isSet) => replace({ ...choice, not_summed: isSet || undefined })}
                  />
                )}
                <Columns
                  satellite={satellite}
                  choice={choice}
                  carried={
                    table.content.find((each) => each.satellite === satellite)?.columns ?? []
                  }
                  onChange={replace}
                />
              </div>
            )}
          </div>
        );
      })}
    </Section>
  );
}
