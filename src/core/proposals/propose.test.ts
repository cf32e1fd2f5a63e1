import { describe, expect, test } from 'vitest';
import { hashedFields } from '../../testing/editing';
import { accepted, fromSql, modelOf, proposalFor, unmappedFields } from '../../testing/proposing';
import { allColumns } from '../compiler/columns';
import { setSetting } from '../edits/settings';
import { projectProblems } from '../project/project-problems';

const BOATS =
  'CREATE TABLE boats (id int PRIMARY KEY, hull text, length int, built date, tons int);';
const PORTS =
  'CREATE TABLE ports (id int PRIMARY KEY, depth int, berths int, cranes int, tide int);';

async function modelled(sql) {
  const project = accepted(await fromSql(sql));
  expect([unmappedFields(project), projectProblems(project)]).toEqual([[], []]);
  return project;
}
const model = async (sql) => modelOf(await modelled(sql));

describe('keys', () => {
  const invoices = `CREATE TABLE invoices (id int PRIMARY KEY, invoice_no varchar(9) NOT NULL UNIQUE, total int);`;

  test('a natural key replaces the surrogate, which stays as content', async () => {
    expect(await model(invoices)).toEqual({
      invoice_hub: 'invoice_no',
      invoice_sat: 'invoice_hub | id total',
    });
  });

  test('the surrogate stays the key while a referring source has only that', async () => {
    const project = await fromSql(
      `${invoices} CREATE TABLE dunnings (id int PRIMARY KEY, invoice_id int REFERENCES invoices, fee int);`,
    );
    expect(proposalFor(project, 'invoices').key).toMatchObject({
      fields: ['id'],
      reason: expect.stringContaining(
        'invoice_no would be the natural key, but is missing in dunnings',
      ),
    });
  });

  test.each([
    ['refers by it', 'bill varchar(9) REFERENCES invoices (invoice_no)', 'bill'],
    [
      'repeats it',
      'invoice_id int REFERENCES invoices, invoice_no varchar(9) NOT NULL',
      'invoice_no',
    ],
  ])('the natural key wins where the referring source %s', async (_case, columns, field) => {
    const project = await modelled(
      `${invoices} CREATE TABLE dunnings (id int PRIMARY KEY, ${columns}, fee int);`,
    );
    expect(modelOf(project).invoice_hub).toBe('invoice_no');
    expect(hashedFields(project, 'dunnings').invoice_hub).toBe(field);
  });

  test.each([
    'code varchar(9) UNIQUE',
    'name varchar(9) NOT NULL UNIQUE',
    'email varchar(9) NOT NULL UNIQUE',
    'passport_number varchar(9) NOT NULL UNIQUE',
    'rowguid uuid NOT NULL UNIQUE',
  ])('%s makes no business key', async (column) => {
    const sql = `CREATE TABLE members (id int PRIMARY KEY, ${column}, a int, b int, c int, d int);`;
    expect((await model(sql)).member_hub).toBe('id');
  });

  test('a key is as wide as its widest source', async () => {
    const project = await modelled(
      `${BOATS} CREATE TABLE repairs (id int PRIMARY KEY, boat_id bigint REFERENCES boats, cost int);`,
    );
    expect(project.vault.tables.get('vault.boat_hub').table.dataColumns[0].type).toBe('BIGINT');
  });

  test('versions of a thing share its hub', async () => {
    expect(
      await model(
        'CREATE TABLE tariffs (tariff_id int, valid_from date, fee int, PRIMARY KEY (tariff_id, valid_from));',
      ),
    ).toEqual({
      tariff_hub: 'tariff_id',
      tariff_lnk: 'hk_tariff | valid_from',
      tariff_sat: 'tariff_lnk | fee',
    });
  });
});

describe('references', () => {
  test('each foreign key is a link that its source drives, with roles where a hub recurs', async () => {
    const project = await modelled(`${PORTS} CREATE TABLE trips (id int PRIMARY KEY, miles int,
      from_port_id int REFERENCES ports, to_port_id int REFERENCES ports, previous_id int REFERENCES trips);`);
    expect(modelOf(project)).toMatchObject({
      trip_sat: 'trip_hub | miles',
      trip_from_port_lnk: 'hk_trip hk_port_from',
      trip_from_port_esat: 'trip_from_port_lnk | driven by hk_trip',
      trip_previous_lnk: 'hk_trip hk_trip_previous',
    });
    expect(hashedFields(project, 'trips')).toMatchObject({
      trip_sat: 'miles',
      trip_from_port_lnk: 'id from_port_id',
      trip_to_port_lnk: 'id to_port_id',
      trip_previous_lnk: 'id previous_id',
    });
  });

  test('a composite foreign key is hashed in the order of the hub, not in its own', async () => {
    const project =
      await modelled(`CREATE TABLE berths (quay int, spot int, depth int, PRIMARY KEY (quay, spot));
      CREATE TABLE stays (id int PRIMARY KEY, a int, b int, fee int, FOREIGN KEY (a, b) REFERENCES berths (spot, quay));`);
    expect([
      hashedFields(project, 'berths').berth_hub,
      hashedFields(project, 'stays').berth_hub,
    ]).toEqual(['quay spot', 'b a']);
  });

  test('tables that refer to each other each get a hub', async () => {
    const tables =
      await model(`CREATE TABLE crews (id int PRIMARY KEY, lead_id int REFERENCES sailors);
      CREATE TABLE sailors (id int PRIMARY KEY, crew_id int REFERENCES crews);`);
    expect(tables).toMatchObject({
      crew_lead_sailor_lnk: 'hk_crew hk_sailor_lead',
      sailor_crew_lnk: 'hk_sailor hk_crew',
    });
  });

  test('an undeclared key is noticed by its name, but a row’s own number is none', async () => {
    const tables =
      await model(`${BOATS} ${PORTS} CREATE TABLE home_ports (boat_id int REFERENCES boats, home_port_id int,
      port_id int, PRIMARY KEY (boat_id, home_port_id));`);
    expect(tables.home_port_lnk).toBe('hk_boat hk_port | home_port_id');
  });

  test('the number of a thing is not taken for its id', async () => {
    const tables = await model(
      `${BOATS} ${PORTS} CREATE TABLE trips (id int PRIMARY KEY, port_id int REFERENCES ports, boat_number int);`,
    );
    expect(tables.trip_sat).toBe('trip_hub | boat_number');
  });

  test('a key with a name that any table could have is no target', async () => {
    const tables = await model(
      'CREATE TABLE aliases (name text PRIMARY KEY, a int, b int); CREATE TABLE tags (id int PRIMARY KEY, name text, old_name text);',
    );
    expect(tables.tag_sat).toBe('tag_hub | name old_name');
  });

  test('a table that was not imported still gets its hub', async () => {
    expect(
      await model(
        'CREATE TABLE repairs (id int PRIMARY KEY, yard int REFERENCES yards (yard_no), cost int);',
      ),
    ).toMatchObject({
      yard_hub: 'yard_no',
      repair_yard_lnk: 'hk_repair hk_yard',
    });
  });

  test('a schema without any constraint is read by its names', async () => {
    expect(
      await model(`CREATE TABLE playlist (playlist_id int, title text); CREATE TABLE track (track_id int, title text);
      CREATE TABLE playlist_track (playlist_id int, track_id int);`),
    ).toMatchObject({
      track_hub: 'track_id',
      playlist_track_lnk: 'hk_playlist hk_track',
    });
  });
});

describe('shapes', () => {
  const calls = `${BOATS} ${PORTS} CREATE TABLE permits (boat_id int REFERENCES boats, port_id int REFERENCES ports, fee int, PRIMARY KEY (boat_id, port_id));`;

  test('a junction is a link that nothing drives', async () => {
    expect(await model(calls)).toMatchObject({
      permit_lnk: 'hk_boat hk_port',
      permit_sat: 'permit_lnk | fee',
    });
  });

  test('a junction with a surrogate and a unique pair is the same link', async () => {
    expect(
      await model(`${BOATS} ${PORTS} CREATE TABLE permits (id int PRIMARY KEY, boat_id int NOT NULL REFERENCES boats,
      port_id int NOT NULL REFERENCES ports, UNIQUE (boat_id, port_id));`),
    ).toMatchObject({ permit_lnk: 'hk_boat hk_port', permit_sat: 'permit_lnk | id' });
  });

  test('a reference to a junction reaches both of its hubs', async () => {
    expect(
      await model(`${calls} CREATE TABLE fines (id int PRIMARY KEY, boat_id int, port_id int, amount int,
      FOREIGN KEY (boat_id, port_id) REFERENCES permits);`),
    ).toMatchObject({ fine_boat_port_lnk: 'hk_fine hk_boat hk_port' });
  });

  const ferries = `${BOATS} CREATE TABLE ferries (boat_id int PRIMARY KEY REFERENCES boats, seats int);`;

  test('a one-to-one table describes the hub of its owner', async () => {
    const tables = await model(ferries);
    expect(Object.keys(tables)).toEqual(['boat_hub', 'boat_sat', 'boat_ferry_sat']);
  });

  test('a subtype that is referred to has a hub of its own', async () => {
    expect(
      await model(
        `${ferries} CREATE TABLE tickets (id int PRIMARY KEY, ferry_id int REFERENCES ferries, fare int);`,
      ),
    ).toMatchObject({
      ferry_boat_lnk: 'hk_ferry hk_boat',
      ticket_ferry_lnk: 'hk_ticket hk_ferry',
    });
  });

  const stops = `${BOATS} ${PORTS} CREATE TABLE stops (boat_id int REFERENCES boats, seq int, port_id int REFERENCES ports,
    hours int, PRIMARY KEY (boat_id, seq));`;

  test('a numbered part is a dependent child, and drives its other hubs', async () => {
    expect(await model(stops)).toMatchObject({
      stop_lnk: 'hk_boat hk_port | seq',
      stop_sat: 'stop_lnk | hours | driven by hk_boat seq',
    });
  });

  test('a part that is referred to is a hub, linked to its owner', async () => {
    expect(
      await model(`${stops} CREATE TABLE delays (id int PRIMARY KEY, boat_id int, seq int, minutes int,
      FOREIGN KEY (boat_id, seq) REFERENCES stops);`),
    ).toMatchObject({
      stop_hub: 'boat_id seq',
      stop_boat_lnk: 'hk_stop hk_boat',
      delay_stop_lnk: 'hk_delay hk_stop',
    });
  });

  test('a code list is a reference table, and its code is content where it is used', async () => {
    expect(
      await model(`CREATE TABLE hull_types (id int PRIMARY KEY, name text); CREATE TABLE flags (flag char(2) PRIMARY KEY, name text);
      CREATE TABLE owners (id int PRIMARY KEY, name text);
      CREATE TABLE boats (id int PRIMARY KEY, hull int REFERENCES hull_types, flag char(2) REFERENCES flags, a int, b int, c int, d int);`),
    ).toEqual({
      hull_type_ref: 'id name',
      flag_ref: 'flag name',
      owner_hub: 'id',
      owner_sat: 'owner_hub | name',
      boat_hub: 'id',
      boat_sat: 'boat_hub | hull flag a b c d',
    });
  });

  test('a hierarchy is no code list', async () => {
    expect(
      await model(
        'CREATE TABLE categories (id int PRIMARY KEY, parent_id int REFERENCES categories, name text);',
      ),
    ).toMatchObject({
      category_parent_lnk: 'hk_category hk_category_parent',
    });
  });

  test('personal data is kept apart, and what only sounds like it is not', async () => {
    expect(
      await model(`CREATE TABLE sailors (id int PRIMARY KEY, FirstName text, Name text, EMail text, City text,
      EmailPromotion int, rank int, ErrorState int);`),
    ).toMatchObject({
      sailor_sat: 'sailor_hub | emailpromotion rank errorstate',
      sailor_personal_sat: 'sailor_hub | firstname name email city',
    });
  });

  test('no proposal makes absence a deletion', async () => {
    const { files } = await modelled(stops);
    expect([...files.values()].join()).not.toContain('deletion_detection_rules');
  });
});

describe('names', () => {
  test('follow the convention of the project', async () => {
    const naming = { hub: 'h_{name}', satellite: 's_{name}', hub_key: '{name}_hk', schema: 'raw' };
    const { vault } = accepted(setSetting(['naming'], naming)(await fromSql(BOATS)));
    expect([...vault.tables.keys(), vault.tables.get('raw.h_boat').table.keyColumn]).toEqual([
      'raw.h_boat',
      'raw.s_boat',
      'BOAT_HK',
    ]);
  });

  test('namesakes in two schemas stay apart', async () => {
    const tables = await model(
      BOATS.replace('boats', 'east.boats') + BOATS.replace('boats', 'west.boats'),
    );
    expect(Object.keys(tables)).toEqual(['boat_hub', 'boat_sat', 'west_boat_hub', 'west_boat_sat']);
  });

  test('stay within 63 bytes, with their views and columns, and stay distinct', async () => {
    const long = 'überseeische_güterbeförderung_genehmigungsverordnung';
    const { vault } = await modelled(
      ['a', 'b']
        .map(
          (
            end,
          ) => `CREATE TABLE "${long}_${end}" (id int PRIMARY KEY, "${long}_1" int, "${long}_2" int,
      email text, "ab_${long}" int REFERENCES "${long}_a", "ab_${long}_2" int REFERENCES "${long}_a");`,
        )
        .join(''),
    );
    const names = [...vault.tables.values()].flatMap(({ table }) => [
      `${table.name}_history`,
      ...allColumns(table).map(({ name }) => name.toLowerCase()),
    ]);
    const stage = vault.pipelines.flatMap(({ hashes }) =>
      hashes.map(({ stageColumn }) => stageColumn.toLowerCase()),
    );
    expect(vault.tables.size).toBe(14);
    expect([...names, ...stage].filter((name) => Buffer.byteLength(name) > 63)).toEqual([]);
  });

  test('avoid the columns of the source', async () => {
    const tables = await model(
      'CREATE TABLE boats (id int PRIMARY KEY, hk_boat text, "Max. speed" int, max_speed int, a int, b int);',
    );
    expect(tables.boat_sat).toBe('boat_hub | hk_boat max_speed max_speed_2 a b');
  });
});
