const CONTROLS = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
/** Colours, and the CR of a CRLF, whose LF may be in the next piece of a stream. */
// eslint-disable-next-line no-control-regex -- it is there to find them
const DECORATION = /\u001b\[[\d;]*m|\r(?=\n|$)/g;

/** Text from files and other programs, with nothing left in it that a terminal would obey. */
export function printable(text: string): string {
  return revealed(text.replace(DECORATION, ''));
}

/** The same with nothing dropped, for what the person is asked to approve. */
export function revealed(text: string): string {
  return text.replace(CONTROLS, '\ufffd');
}

/** `JSON.stringify` leaves DEL, the C1 controls and the bidi controls as they are. */
export function printableJson(data: unknown, indent?: number): string {
  return JSON.stringify(data, null, indent).replace(
    CONTROLS,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
