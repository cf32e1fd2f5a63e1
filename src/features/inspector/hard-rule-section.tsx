import { Columns3 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Field, Outline } from '../../core/compiler/outline';
import { type SqlVariant, variantOptions, variantsOf, withText } from '../../core/dvpd/sql-texts';
import { setHardRule, setResultType } from '../../core/edits/hard-rules';
import { pathOf } from '../../core/problem';
import { HARD_RULE, hardRuleOf, hardRules, RESULT_TYPE } from '../../core/staging/hard-rules';
import { applyChange } from '../../state/apply-edit';
import { selectFields } from '../../state/field-selection';
import { problemsByFile } from '../../state/problems';
import { useProject } from '../../state/project-store';
import { Callout } from '../../ui/callout';
import { Property, Section } from '../../ui/property';
import { TYPE_LIST } from './dvpd-property';
import { ListRow } from './inspector-frame';
import './staging.css';

export function HardRuleSection({ outline, field }: { outline: Outline; field: Field }): ReactNode {
  const { file } = outline;
  const rule = hardRuleOf(outline, field);
  const texts = rule?.texts ?? {};
  const [variant, setVariant] = useState<SqlVariant>(variantsOf(texts)[0]?.[0] ?? 'default');
  const problem = useProject((project) =>
    problemsByFile(project)
      .get(file)
      ?.find(({ place }) => pathOf(place).slice(0, 3).join() === [...field.path, HARD_RULE].join()),
  );
  if (field.constant !== undefined && !rule) return null;
  const readers = [...hardRules(outline)]
    .filter(([, { reads }]) => reads.includes(field))
    .map(([reader]) => reader);
  const related = [
    ...(rule?.reads ?? []).map((other) => ({ other, detail: 'is read' })),
    ...readers.map((other) => ({ other, detail: 'reads this' })),
  ].filter(({ other }) => other !== field);
  return (
    <Section title="Hard rule" isFolded={!rule && related.length === 0}>
      <div className="sql-text">
        <Property
          label="SQL expression"
          help="Reads the delivered row. A result that does not fit its column goes to the rejects."
          isMultiline
          placeholder={variant === 'default' ? `such as 'CRM-' || ${field.name}` : texts.default}
          value={texts[variant] ?? ''}
          onChange={(text) =>
            applyChange(
              'Change the hard rule',
              setHardRule(file, field.name, withText(texts, variant, String(text))),
            )
          }
        />
      </div>
      {problem && <Callout tone={problem.severity}>{problem.message}</Callout>}
      {rule && (
        <div className="columns-2">
          <Property
            label="SQL for"
            value={variant}
            options={variantOptions(texts)}
            onChange={(chosen) =>
              setVariant(
                variantOptions(texts).find(({ value }) => value === chosen)?.value ?? variant,
              )
            }
          />
          <Property
            label="Result type"
            list={TYPE_LIST}
            placeholder={rule.resultType}
            value={field.raw[RESULT_TYPE] ?? ''}
            onChange={(type) =>
              applyChange('Change the result type', setResultType(file, field.name, String(type)))
            }
          />
        </div>
      )}
      {related.length > 0 && (
        <ul>
          {related.map(({ other: { name }, detail }) => (
            <ListRow
              key={name + detail}
              icon={<Columns3 />}
              label={name}
              detail={detail}
              onClick={() => selectFields(file, [name])}
            />
          ))}
        </ul>
      )}
    </Section>
  );
}
