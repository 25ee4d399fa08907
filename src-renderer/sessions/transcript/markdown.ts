import DOMPurify from 'dompurify';
import { Marked } from 'marked';

/** Longer text is shown as it is: a message is parsed again with each piece that streams in. */
const MAX_MARKDOWN_CHARS = 50_000;

const asText = (text: string): string =>
  Object.assign(document.createElement('span'), { textContent: text }).innerHTML;

/** Only the address itself can be clicked, spelt as the browser reads it, so no label can mislead. */
function address(href: string): string {
  const url = URL.parse(href);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return asText(href);
  const link = document.createElement('a');
  return Object.assign(link, { href: url.href, textContent: url.href }).outerHTML;
}

const marked = new Marked({
  breaks: true,
  renderer: {
    html: ({ text }) => asText(text),
    // After an inline <code> or <script>, marked takes text for HTML that needs no escaping.
    text: (token) => ('escaped' in token && token.escaped ? asText(token.text) : false),
    image: ({ raw }) => asText(raw),
    link({ href, text, tokens }) {
      return text === href
        ? address(href)
        : `${this.parser.parseInline(tokens)} (${address(href)})`;
    },
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
});

/** Nothing here can run or load anything. */
const INERT_TAGS =
  'a p br hr h1 h2 h3 h4 h5 h6 strong em del code pre blockquote ul ol li table thead tbody tr th td';

function toHtml(text: string): string {
  const plain = (): string => `<pre>${asText(text)}</pre>`;
  if (text.length > MAX_MARKDOWN_CHARS) return plain();
  try {
    return marked.parse(text, { async: false });
  } catch {
    // Nesting deep enough overflows the parser's stack.
    return plain();
  }
}

/** An agent's text as safe HTML. Its own HTML and its images stay the text that they were. */
export function renderMarkdown(text: string): string {
  return DOMPurify.sanitize(toHtml(text), {
    ALLOWED_TAGS: INERT_TAGS.split(' '),
    ALLOWED_ATTR: ['start', 'href'],
  });
}
