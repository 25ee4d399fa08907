import { currentRoute, hrefOf } from '../data/route.ts';

/** Stands where a file's name would. */
export const NEW = 'new';
/** Stands where a unit would. */
export const CHANGES = 'changes';

/** Tells entries apart even where two of them share a name. */
export function fileNameOf({ file }: { readonly file: string }): string {
  return file.split(/[/\\]/).at(-1) ?? file;
}

export function consoleHref(unit: string, file?: string): string {
  return hrefOf('console', file ? `${unit}:${encodeURIComponent(file)}` : unit);
}

/** Where in the Console the window is. Reactive. */
export function consolePlace(): { unit?: string; file?: string } {
  const [unit, file] = currentRoute().id?.split(':') ?? [];
  return { unit, file: file && decodeURIComponent(file) };
}
