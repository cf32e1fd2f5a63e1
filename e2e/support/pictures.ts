import { execFileSync } from 'node:child_process';

export const takesPictures = process.env.PICTURES !== undefined;

/** With PICTURES set, writes a picture for the manual, cropped to the given parts of the page. */
export async function picture(page, name, parts, margin = 10) {
  if (!takesPictures) return;
  // The canvas moves its camera in script, which a screenshot does not wait for.
  await page.waitForTimeout(1000);
  const elements = (await Promise.all(parts.map((part) => part.all()))).flat();
  const boxes = await Promise.all(elements.map((element) => element.boundingBox()));
  const x = Math.max(0, Math.min(...boxes.map((box) => box.x)) - margin);
  const y = Math.max(0, Math.min(...boxes.map((box) => box.y)) - margin);
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + margin - x;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) + margin - y;
  const input = await page.screenshot({ clip: { x, y, width, height }, animations: 'disabled' });
  // A palette of 256 colours makes the file a third of the size.
  const palette = ['+dither', '-colors', '256', '-strip'];
  execFileSync('convert', ['-', ...palette, `PNG8:docs/${name}.png`], { input });
}
