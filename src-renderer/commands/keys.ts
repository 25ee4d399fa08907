const IS_MAC = navigator.userAgent.includes('Macintosh');
const MAC_SIGNS: Partial<Record<string, string>> = { Meta: '⌘', Alt: '⌥', Shift: '⇧' };

/** An accelerator as `aria-keyshortcuts` spells it. */
export function ariaKeys(keys: string): string {
  return keys.replace('CmdOrCtrl', IS_MAC ? 'Meta' : 'Control');
}

/** An accelerator as this system's keyboards print it. */
export function printedKeys(keys: string): string {
  if (!IS_MAC) return keys.replace('CmdOrCtrl', 'Ctrl');
  return ariaKeys(keys).replace(/(\w+)\+/g, (_, name: string) => MAC_SIGNS[name] ?? name);
}

export function isPressed(keys: string, event: KeyboardEvent): boolean {
  const modifiers = ariaKeys(keys).split('+');
  return (
    modifiers.pop()?.toLowerCase() === event.key.toLowerCase() &&
    ['Control', 'Meta', 'Alt', 'Shift'].every(
      (name) => event.getModifierState(name) === modifiers.includes(name),
    )
  );
}
