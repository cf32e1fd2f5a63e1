import { type DiagramColours, type Drawing, diagramSvg } from '../diagram/diagram-svg';

const MARKUP = Symbol('markup');

/** Markup that is known to be sound. Only this file can make one, so a string is always text. */
export interface Html {
  readonly [MARKUP]: string;
}

export type Content = Html | string | number | false | undefined | readonly Content[];

export function printHtml(content: Content): string {
  if (content === undefined || content === false) return '';
  if (typeof content !== 'object')
    return String(content).replace(/[&<>"'\0]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return MARKUP in content ? content[MARKUP] : content.map(printHtml).join('');
}

const unindented = new WeakMap<TemplateStringsArray, string[]>();

/** The line breaks and indents of the template itself are left out. */
export function html(code: TemplateStringsArray, ...values: readonly Content[]): Html {
  const parts = unindented.get(code) ?? code.map((part) => part.replace(/\n */g, ''));
  unindented.set(code, parts);
  return { [MARKUP]: parts.map((part, index) => part + printHtml(values[index])).join('') };
}

export function separated(items: readonly Content[], separator: Content = ', '): Content {
  return items.map((item, index) => [index > 0 && separator, item]);
}

/** `diagramSvg` escapes its own texts. */
export function diagramHtml(drawing: Drawing, colours: DiagramColours): Html {
  return { [MARKUP]: diagramSvg(drawing, colours).svg };
}
