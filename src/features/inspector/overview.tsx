import { Shapes } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupBy } from '../../core/collections';
import { derivedTables } from '../../core/derived/derived-tables';
import { STEREOTYPES } from '../../core/dvpd/document-schema';
import { counted } from '../../core/wording';
import { fieldStatus } from '../../state/field-selection';
import { useProject } from '../../state/project-store';
import { Glyph } from '../../ui/glyph';
import { Section } from '../../ui/property';
import { CommandList, InspectorFrame } from './inspector-frame';
import { SubjectAreaSection } from './subject-area-section';

const NOUNS = { hub: 'hub', lnk: 'link', sat: 'satellite', ref: 'reference' };

export function Overview(): ReactNode {
  const project = useProject();
  const { vault } = project;
  const derived = groupBy(derivedTables(project).tables.values(), ({ kind }) => kind);
  const kinds = groupBy(vault.tables.values(), ({ table }) => table.stereotype);
  const hasUnmapped = [...project.documents.values()].some(({ drawn }) =>
    drawn?.fields.some((field) => fieldStatus(field) === 'unmapped'),
  );
  return (
    <>
      <header className="panel-bar">
        <h2>Overview</h2>
      </header>
      <div className="inspector-body">
        <div className="section-body inspector-lead">
          <ul className="tally">
            {STEREOTYPES.map((kind) => (
              <li key={kind} className="row">
                <Glyph kind={kind} /> {counted(kinds.get(kind)?.length ?? 0, NOUNS[kind])}
              </li>
            ))}
            {[...derived].map(([kind, { length }]) => (
              <li key={kind} className="row">
                <Glyph kind={kind} /> {counted(length, kind === 'pit' ? 'PIT' : kind)}
              </li>
            ))}
          </ul>
          <p className="muted">Select a table, a column or a source to edit it here.</p>
        </div>
        <SubjectAreaSection />
        <Section title="Next steps">
          <CommandList
            ids={[
              ...(hasUnmapped ? ['next-unmapped'] : []),
              'next-problem',
              ...(hasUnmapped ? ['propose-model'] : []),
              'load-all',
              ...(vault.pipelines.length > 0 ? ['show-documentation'] : []),
              'edit-naming',
              'edit-profiles',
              'show-keys',
            ]}
          />
        </Section>
      </div>
    </>
  );
}

export function SeveralInspector({ title }: { title: string }): ReactNode {
  const ids = [
    'new-view',
    'add-to-view',
    'remove-from-view',
    'show-neighbours',
    'fold-satellites',
    'align-left',
    'align-centre',
    'align-right',
    'align-top',
    'align-middle',
    'align-bottom',
  ];
  return <InspectorFrame icon={<Shapes />} title={title} lead={<CommandList ids={ids} />} />;
}
