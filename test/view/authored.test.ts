import assert from 'node:assert/strict';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { bullets } from '../../src/playbook/template';
import { codeSpan, inertMarkdown, quoted } from '../../src/view/authored';

const renderer = new MarkdownIt({ html: true, linkify: true });

/** What in a page could act: HTML, an image, or a link that does not show where it goes. */
function liveParts(markdown) {
  const tokens = renderer.parse(markdown, {}).flatMap((token) => [token, ...(token.children ?? [])]);
  return tokens
    .filter(({ type, markup }) => /html|image/.test(type) || (type === 'link_open' && markup !== 'linkify'))
    .map(({ type }) => type);
}

describe("An author's Markdown", () => {
  it('stays as it was written', () => {
    const text = [
      'Use `a_b` if x >= 1 && y <= 2, or `Map<string, T>`. See https://example.com/a_b and C:\\temp.',
      '- **One** list[0]\n- Two',
      '```ts\nif (a < b) return `<b>${c}</b>`;\n\n  // @see [x](y)\n```',
      'Done.',
    ].join('\n\n');
    assert.equal(inertMarkdown(text), text);
  });

  it('shows what could act as text', () => {
    const text = '<img src=x> ![a](b) [c](command:d) \\<e> &amp; `';
    assert.equal(renderer.renderInline(inertMarkdown(text)), renderer.utils.escapeHtml(text));
    assert.equal(inertMarkdown('# Title\nAsk @someone'), '#### Title\nAsk @&#8203;someone');
    assert.equal(inertMarkdown('~~~mermaid\na'), '```text\na\n```');
  });

  it('has nothing live in it, alone, in a list or in a quotation', () => {
    const pieces = ['`', '``', '```', '~~~', '\n', '\n\n', ' ', '    ', '\t', '\\', '|', '\n-|-\n', '- ', '> ', '1. '];
    const payloads = ['<b>', '<div\n', '<=a@b.c>', '![a](b)', '[a](b)', '[a]: b', '[a]', '](b)', 'http://a.bc/', 'x'];
    const texts = fc.array(fc.constantFrom(...pieces, ...payloads), { size: 'medium' }).map((all) => all.join(''));
    const isInert = (text) => {
      const inert = inertMarkdown(text);
      for (const page of [inert, bullets([inert, inert]), quoted(inert), `A ${codeSpan(text)}`])
        assert.deepEqual(liveParts(page), []);
    };
    fc.assert(fc.property(texts, isInert), { seed: 15, numRuns: 1500 });
  });
});
