// Draws resources/icons. Each state has its own outline as well as its own colour, and a white
// glyph on a solid ground, so that it reads on light and dark panels and without colour.
import { mkdirSync, writeFileSync } from 'node:fs';
import { Resvg } from '@resvg/resvg-js';
import type { Activity } from '../src-main/api/views.ts';

const FOLDER = 'resources/icons';
const TRAY_PIXELS = 22;
const TEMPLATE_PIXELS = 16;
const APP_PIXELS = 512;

/** A sailing boat, drawn on the same 32 by 32 grid as everything else. */
const BOAT = 'M17.2 5.5 24.5 19h-7.3Z M15 9.5V19H8.5Z M6.5 21h19l-3.2 4.5H9.7Z';
const ANCHOR = 'M16 11v14 M12 15h8 M8.5 18.5a7.5 6.5 0 0 0 15 0';

const TRAY: Record<Activity, string> = {
  idle: `
    <circle cx="16" cy="16" r="15" fill="#6f7785"/>
    <g fill="none" stroke="#fff" stroke-width="2.4" stroke-linecap="round">
      <circle cx="16" cy="8.5" r="2.3"/><path d="${ANCHOR}"/>
    </g>`,
  working: `
    <path d="M16 0 30 8v16l-14 8L2 24V8Z" fill="#2f6fed"/>
    <path d="${BOAT}" fill="#fff" transform="translate(1.6 1) scale(.9)"/>`,
  paused: `
    <rect x="2" y="2" width="28" height="28" rx="5" fill="#b7790b"/>
    <path d="M10 9h4.4v14H10Z M17.6 9H22v14h-4.4Z" fill="#fff"/>`,
  'needs-you': `
    <path d="M16 3.5 29 28H3Z" fill="#dc3d32" stroke="#dc3d32" stroke-width="4" stroke-linejoin="round"/>
    <path d="M14.2 10h3.6l-.5 11h-2.6Z" fill="#fff"/><circle cx="16" cy="25" r="2" fill="#fff"/>`,
};

const APP = `
  <rect x="2" y="2" width="28" height="28" rx="6.5" fill="#2f6fed"/>
  <g fill="#fff">
    <path d="${BOAT}" transform="translate(2.2 5.5) scale(.42)" opacity=".6"/>
    <path d="${BOAT}" transform="translate(18 4.5) scale(.34)" opacity=".45"/>
    <path d="${BOAT}" transform="translate(4.3 6.3) scale(.78)"/>
  </g>`;

/** For macOS, which uses only an image's opacity: the ground stays, and the glyph is cut out. */
function asTemplate(shapes: string): string {
  const stencil = shapes.replace(/#\w+/g, (colour) => (colour === '#fff' ? '#000' : '#fff'));
  return `<mask id="m">${stencil}</mask><rect width="32" height="32" mask="url(#m)"/>`;
}

function draw(name: string, shapes: string, pixels: number): void {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${shapes}</svg>`;
  const image = new Resvg(svg, { fitTo: { mode: 'width', value: pixels } }).render();
  writeFileSync(`${FOLDER}/${name}.png`, image.asPng());
}

mkdirSync(FOLDER, { recursive: true });
draw('app', APP, APP_PIXELS);
for (const [activity, shapes] of Object.entries(TRAY)) {
  draw(`tray-${activity}`, shapes, TRAY_PIXELS);
  draw(`tray-${activity}@2x`, shapes, 2 * TRAY_PIXELS);
  draw(`tray-${activity}Template`, asTemplate(shapes), TEMPLATE_PIXELS);
  draw(`tray-${activity}Template@2x`, asTemplate(shapes), 2 * TEMPLATE_PIXELS);
}
