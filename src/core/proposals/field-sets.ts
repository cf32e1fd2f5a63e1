// Lists of field names, compared without regard to their order.

export function isSameSet(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && isSubset(a, b);
}

export function isSubset(part: readonly string[], whole: readonly string[]): boolean {
  return part.every((name) => whole.includes(name));
}

export function isAmong(
  lists: readonly (readonly string[])[] | undefined,
  fields: readonly string[],
): boolean {
  return lists?.some((each) => isSameSet(each, fields)) ?? false;
}
