import fc from 'fast-check';

/** `MUTATION_SEED=7 MUTATION_ROUNDS=50` makes a mutation test search elsewhere, and for longer. */
export function mutationRuns(count) {
  const { MUTATION_SEED = 6, MUTATION_ROUNDS = 1 } = process.env;
  return { seed: Number(MUTATION_SEED), numRuns: count * Number(MUTATION_ROUNDS) };
}

const damage = fc.record({
  at: fc.noBias(fc.nat()),
  cut: fc.nat(12),
  insert: fc.oneof(
    fc
      .constantFrom(...'\'"`()[]{},;.\n\\$', '', '', '/*', ' CREATE ', ' AS ', '\nGO\n')
      .map((text) => new TextEncoder().encode(text)),
    fc.uint8Array({ maxLength: 2 }),
  ),
  keepsLength: fc.boolean(),
});

function damaged(bytes, { at, cut, insert, keepsLength }) {
  const start = at % (bytes.length + 1);
  const end = start + (keepsLength ? insert.length : cut);
  return Uint8Array.from([...bytes.subarray(0, start), ...insert, ...bytes.subarray(end)]);
}

/** The bytes with a few stretches cut, replaced or put in. */
export const damagedBytes = (bytes) =>
  fc.array(damage, { minLength: 1, maxLength: 4 }).map((all) => all.reduce(damaged, bytes));

export const damagedText = (text) =>
  damagedBytes(new TextEncoder().encode(text)).map((bytes) => new TextDecoder().decode(bytes));

const ODD_VALUES = [
  ...[undefined, null, true, false, 0, -1, 1.5, 1e30, [], [null], [[]], {}, { toString: 1 }],
  ...['', ' ', '*', '__proto__', 'constructor', '../x', "a'b", '\0', '\ud800', 'x'.repeat(300)],
];

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/**
 * Valid JSON in which a few values are odd, gone, or taken from `donors`: from under the same key,
 * which mostly passes the schema and so reaches the later passes, or with their key.
 */
export function mutatedJson(text, donors) {
  const gifts = donors.flatMap((donor) => placesIn(JSON.parse(donor)));
  const number = fc.noBias(fc.nat());
  const change = fc.tuple(number, number, fc.constantFrom('odd', 'namesake', 'namesake', 'key'));
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => {
    const json = JSON.parse(text);
    for (const [where, which, kind] of changes) {
      const places = placesIn(json);
      const [owner, key] = places[where % places.length] ?? [json, 'a'];
      const fitting = gifts.filter(([other, name]) =>
        kind === 'namesake' ? name === key : key in other,
      );
      const [giver, name] = fitting[which % fitting.length] ?? [];
      if (kind === 'odd' || !giver)
        owner[key] = structuredClone(ODD_VALUES[which % ODD_VALUES.length]);
      else owner[name] = structuredClone(giver[name]);
    }
    return JSON.stringify(json, null, 1);
  });
}
