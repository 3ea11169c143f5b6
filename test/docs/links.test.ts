import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';

const root = path.resolve(__dirname, '../..');
const pages = ['README.md', 'CHANGELOG.md', ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`)];

const tokensOf = (page) => new MarkdownIt().parse(fs.readFileSync(path.join(root, page), 'utf8'), {});
const inlinesOf = (page) => tokensOf(page).flatMap((token) => token.children ?? []);

/** As GitHub and VS Code make them from headings. */
function anchorsOf(page) {
  const headings = tokensOf(page).filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open');
  return headings.map(({ content }) =>
    content
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? path.join(path.dirname(page), file) : page;
  return fs.existsSync(path.join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

describe('The manual', () => {
  it('has no broken link or picture', () => {
    const broken = pages.flatMap((page) =>
      inlinesOf(page)
        .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
        .filter((link) => !link.startsWith('https:') && !leadsSomewhere(page, link))
        .map((link) => `${page}: ${link}`),
    );
    assert.deepEqual(broken, []);
  });
});
