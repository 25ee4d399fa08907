import { createCssVariablesTheme, createHighlighterCore } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import type { Colours, ColoursRequest } from './colours.ts';
import { grammarFor } from './grammars.ts';

const MAX_LINE_LENGTH = 1000;

const theme = createCssVariablesTheme({ variablePrefix: '--code-' });
// The default engine is WebAssembly, which the content policy forbids.
const starting = createHighlighterCore({
  themes: [theme],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function colour({ path, text }: ColoursRequest): Promise<Colours> {
  const grammar = grammarFor(path);
  if (!grammar) return [];
  const highlighter = await starting;
  await highlighter.loadLanguage(grammar.load);
  const options = { lang: grammar.name, theme, tokenizeMaxLineLength: MAX_LINE_LENGTH };
  return highlighter
    .codeToTokensBase(text, options)
    .map((tokens) => tokens.map(({ content, color }) => ({ content, color })));
}

addEventListener('message', ({ data, ports: [reply] }: MessageEvent<ColoursRequest>) => {
  void colour(data).then((colours) => reply?.postMessage(colours));
});
