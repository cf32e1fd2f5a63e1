// The search box. A page from a folder can load a script, but neither a module nor a fetched file.
export function startSearch(document, index) {
  const MOST_FOUND = 40;
  const input = document.querySelector('[role=search] input');
  const list = document.getElementById('found');
  let loading;
  let chosen = 0;

  function loadIndex() {
    loading ??= new Promise((resolve) => {
      if (index) return resolve();
      const script = document.createElement('script');
      Object.assign(script, { src: 'assets/search-index.js', onload: resolve, onerror: resolve });
      document.head.append(script);
    });
    return loading;
  }

  /** Best first: the whole name, its start, a part of it, and last the words around it. */
  function find(query) {
    const words = query.split(/[\s.]+/).filter(Boolean);
    const ranks = Array.from({ length: 8 }, () => []);
    const offer = (name, own, around, isColumn, found) => {
      const text = `${name} ${own}`.toLowerCase();
      if (!words.some((word) => text.includes(word))) return;
      if (!words.every((word) => text.includes(word) || around.includes(word))) return;
      const folded = name.toLowerCase();
      const last = words.at(-1);
      const rank = [folded === last, folded.startsWith(last), folded.includes(last), true];
      const rivals = ranks[2 * rank.indexOf(true) + Number(isColumn)];
      if (rivals.length <= MOST_FOUND) rivals.push(found());
    };
    for (const [name, kind, label, page, description, columns] of index ??
      window.searchIndex ??
      []) {
      offer(name, description, '', false, () => [name, kind, label, page]);
      const around = name.toLowerCase();
      for (const [column, anchor, comment] of columns)
        offer(column, comment, around, true, () => [column, kind, name, `${page}#${anchor}`]);
    }
    return ranks.flat();
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function choose(position) {
    const options = list.querySelectorAll('a');
    chosen = (position + options.length) % options.length;
    for (const [at, option] of options.entries()) option.ariaSelected = String(at === chosen);
    input.setAttribute('aria-activedescendant', options[chosen]?.id ?? '');
    options[chosen]?.scrollIntoView({ block: 'nearest' });
  }

  function setOpen(isOpen) {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  }

  async function show() {
    await loadIndex();
    const query = input.value.trim().toLowerCase();
    const found = query ? find(query) : [];
    const options = found
      .slice(0, MOST_FOUND)
      .map(([name, kind, place, href], at) =>
        element(
          'a',
          { href, id: `found-${at}`, className: kind, role: 'option', tabIndex: -1 },
          element('b', {}, name),
          element('small', {}, place),
        ),
      );
    list.replaceChildren(...options);
    if (found.length === 0) list.append(element('p', {}, 'Nothing has this name or description.'));
    if (found.length > MOST_FOUND) list.append(element('p', {}, 'There is more. Add a word.'));
    setOpen(query !== '');
    choose(0);
  }

  input.addEventListener('focus', show);
  input.addEventListener('input', show);
  input.addEventListener('blur', () => setOpen(false));
  list.addEventListener('mousedown', (event) => event.preventDefault());
  list.addEventListener('click', () => input.blur());
  input.addEventListener('keydown', async (event) => {
    if (!['ArrowDown', 'ArrowUp', 'Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') return input.blur();
    await loadIndex();
    if (event.key === 'Enter') list.querySelector('[aria-selected=true]')?.click();
    else choose(chosen + (event.key === 'ArrowDown' ? 1 : -1));
  });
  document.addEventListener('keydown', (event) => {
    const isChord = event.key === 'k' && (event.ctrlKey || event.metaKey);
    if (!isChord && (event.key !== '/' || event.target === input)) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}
