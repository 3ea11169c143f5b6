import { Composer, Lexer, Parser, isAlias, isMap, isNode, isScalar, isSeq } from 'yaml';
import type { CST, ParsedNode, YAMLError, YAMLMap } from 'yaml';
import { MAX_UNITS } from '../workflow/limits';
import { clip } from '../workflow/words';
import { COLOUR_CODE, TOO_DEEP, TOO_MANY, firstLineOf, holdsAmount, isRecord, repeatedKey, setKey } from './document';
import type { Document } from './document';
import { MAX_ALIAS_CHARACTERS, MAX_DEPTH } from './limits';
import { errorAt, type Source, type Span } from './plan-error';

/** Reads YAML. Every scalar but an amount or a null is the text as typed: `007` is an id, and `true` a command. */
export function readYaml(source: Source): Document {
  // The library's own check for repeated keys takes quadratic time.
  const documents = [...new Composer({ uniqueKeys: false }).compose(tokensOf(source))];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw errorAt(source, syntaxProblem(error), firstLineOf(source.text, error.pos));
  const [root = null, second] = documents
    .map(({ contents }) => contents)
    .filter((contents) => !isScalar(contents) || contents.value !== null);
  const spanOf = (node: unknown): Span =>
    isNode(node) && node.range ? firstLineOf(source.text, [node.range[0], node.range[1]]) : [0, 0];
  if (second) throw errorAt(source, 'A second YAML document starts here. Keep one plan in a file.', spanOf(second));

  return {
    ...source,
    value: valueOf(root, (message, node) => errorAt(source, message, spanOf(node))),
    locate(path, inKey) {
      let [node, keyNode]: unknown[] = [root];
      for (const key of path) {
        const pair = isMap(node) ? node.items.find((item) => keyText(item.key) === key) : undefined;
        const child = isSeq(node) && typeof key === 'number' ? node.items[key] : pair?.value;
        if (!child) return spanOf(node);
        [node, keyNode] = [child, pair?.key];
      }
      return spanOf(inKey ? (keyNode ?? node) : node);
    },
  };
}

/** Feeds the parser by hand, to stop as soon as a limit is passed. */
function* tokensOf(source: Source): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source.text)) {
    yield* parser.next(lexeme);
    const open = parser.stack.at(-1);
    // A list may end in an item that holds only a comment or a comma; the exact count is checked later.
    const tooMany = open !== undefined && 'items' in open && open.items.length > MAX_UNITS + 1;
    if (tooMany || parser.stack.length > MAX_DEPTH + 2) {
      throw errorAt(source, tooMany ? TOO_MANY : TOO_DEEP, [parser.offset, parser.offset]);
    }
  }
  yield* parser.end();
}

const keyText = (key: unknown) => (isScalar(key) ? (key.source ?? '') : '');

function valueOf(root: ParsedNode | null, refuse: (message: string, node: unknown) => Error): unknown {
  const anchors = new Map<string, { value: unknown; characters: number }>();
  let aliased = 0;

  function read(node: ParsedNode | null, key?: string, parentKey?: string): unknown {
    if (!node) return null;
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw refuse(`*${clip(node.source, 40)} names no anchor. Put a glob in quotes.`, node);
      aliased += anchor.characters;
      if (aliased > MAX_ALIAS_CHARACTERS) throw refuse('The aliases expand to more than 16 MB of text.', node);
      return anchor.value;
    }
    // YAML would drop the "!" of `! grep -q old file` without a word, and so invert the command.
    if (node.tag?.startsWith('!')) throw refuse('YAML reads a leading "!" as a tag. Put the value in quotes.', node);
    const before = aliased;
    let value: unknown;
    if (isMap(node)) value = readMap(node, key);
    else if (isSeq(node)) value = node.items.map((item) => read(item));
    else value = node.value === null || holdsAmount(key, parentKey) ? node.value : node.source;
    if (node.anchor) anchors.set(node.anchor, { value, characters: node.range[1] - node.range[0] + aliased - before });
    return value;
  }

  function readMap(map: YAMLMap.Parsed, under?: string): Record<string, unknown> {
    const record: Record<string, unknown> = {};
    const merged: unknown[] = [];
    for (const pair of map.items) {
      const key = keyText(pair.key);
      if (key.startsWith('\u001B')) throw refuse(COLOUR_CODE, pair.key);
      if (Object.hasOwn(record, key)) throw refuse(repeatedKey(key), pair.key);
      const value = read(pair.value, key, under);
      if (key === '<<' && [value].flat().every(isRecord)) merged.push(value);
      else setKey(record, key, value);
    }
    for (const [key, value] of merged
      .flat()
      .filter(isRecord)
      .flatMap(Object.entries<unknown>)) {
      if (!Object.hasOwn(record, key)) setKey(record, key, value);
    }
    return record;
  }

  return read(root);
}

function syntaxProblem({ code, message }: YAMLError): string {
  if (code === 'BLOCK_AS_IMPLICIT_KEY') return 'Put text that holds ": " in quotes, or check the indentation below it.';
  if (code === 'BAD_DQ_ESCAPE') return `${message}. Write a path with / or in single quotes.`;
  return `This is not valid YAML: ${clip(message, 200)}.`;
}
