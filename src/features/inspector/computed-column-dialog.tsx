import { type ReactNode, useState } from 'react';
import { addComputedField } from '../../core/edits/hard-rules';
import { InputError } from '../../core/problem';
import { documentStem } from '../../core/project/paths';
import { DEFAULT_TYPE } from '../../core/sources/typed-columns';
import { sqlFault } from '../../core/sql/user-sql';
import { commitEdit } from '../../state/apply-edit';
import { selectFields } from '../../state/field-selection';
import { currentProject } from '../../state/project-store';
import { FormDialog } from '../../ui/dialog';
import { Field, TextInput } from '../../ui/form';
import { TYPE_LIST } from './dvpd-property';

export function ComputedColumnDialog({ file, close }: { file: string; close(): void }): ReactNode {
  const [name, setName] = useState('');
  const [type, setType] = useState(DEFAULT_TYPE);
  const [rule, setRule] = useState('');
  const submit = (): void => {
    const fault = sqlFault(rule, currentProject().manifest.dialect, 'expression');
    if (fault) throw new InputError(fault.cause);
    commitEdit(
      'Add a computed column',
      addComputedField(file, name, type.trim(), { default: rule.trim() }),
    );
    selectFields(file, [name.trim()]);
  };
  return (
    <FormDialog title="Add a computed column" action="Add column" submit={submit} close={close}>
      <div className="columns-2">
        <Field label="Name">
          {(ids) => <TextInput {...ids} data-autofocus value={name} onChange={setName} />}
        </Field>
        <Field label="Type">
          {(ids) => <TextInput {...ids} list={TYPE_LIST} value={type} onChange={setType} />}
        </Field>
      </div>
      <div className="sql-text">
        <Field
          label="SQL expression"
          help={`A hard rule over the columns that ${documentStem(file)} delivers.`}
        >
          {(ids) => (
            <TextInput
              {...ids}
              placeholder="such as substr(order_no, 1, 4)"
              value={rule}
              onChange={setRule}
            />
          )}
        </Field>
      </div>
    </FormDialog>
  );
}
