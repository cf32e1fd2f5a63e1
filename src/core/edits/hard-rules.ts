import { type SqlTexts, writtenSqlTexts } from '../dvpd/sql-texts';
import { InputError } from '../problem';
import { canonicalType } from '../sql/data-type';
import { HARD_RULE, IS_COMPUTED, RESULT_TYPE } from '../staging/hard-rules';
import { chain, type Edit, editFiles, fieldOf, inFile, outlineOf, setValue } from './edit';
import { addField } from './sources';

/** Without any text, the field is loaded as it is delivered again. */
export function setHardRule(file: string, name: string, texts: SqlTexts): Edit {
  return (project) => {
    const { path, isComputed } = fieldOf(outlineOf(project, file), name);
    const written = writtenSqlTexts(texts);
    if (written === undefined && isComputed)
      throw new InputError(
        'A computed column has no value without its rule. Delete the column instead.',
      );
    return editFiles(
      project,
      inFile(file, [
        { path: [...path, HARD_RULE], set: written },
        ...(written === undefined ? [{ path: [...path, RESULT_TYPE], set: undefined }] : []),
      ]),
    );
  };
}

/** The columns that had the type of the result, and that only this field feeds, follow it. */
export function setResultType(file: string, name: string, wanted: string): Edit {
  return (project) => {
    const outline = outlineOf(project, file);
    const field = fieldOf(outline, name);
    const type =
      wanted.trim() && canonicalType(wanted) !== canonicalType(field.type)
        ? wanted.trim()
        : undefined;
    const earlier = canonicalType(String(field.raw[RESULT_TYPE] ?? field.type));
    const followers = field.mappings.filter(({ table, column }) => {
      const id = outline.tables.find((each) => each.name === table)?.id ?? '';
      const feeds = (project.vault.tables.get(id)?.declarations ?? []).flatMap(
        (each) =>
          each.table.dataColumns.find((other) => other.name === column?.name)?.mappings ?? [],
      );
      return column && feeds.length === 1 && canonicalType(column.type) === earlier;
    });
    return editFiles(
      project,
      inFile(file, [
        { path: [...field.path, RESULT_TYPE], set: type },
        ...followers.map(({ path }) => ({ path: [...path, 'column_type'], set: type })),
      ]),
    );
  };
}

export function addComputedField(file: string, name: string, type: string, texts: SqlTexts): Edit {
  const mark: Edit = (project) =>
    setValue(
      file,
      [...fieldOf(outlineOf(project, file), name.trim()).path, IS_COMPUTED],
      true,
    )(project);
  return chain(addField(file, name, type), mark, setHardRule(file, name.trim(), texts));
}
