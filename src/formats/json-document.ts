import { findNodeAtLocation, parseTree, printParseErrorCode, visit, type Node } from 'jsonc-parser';
import { MAX_UNITS } from '../workflow/limits';
import { clip } from '../workflow/words';
import { TOO_DEEP, TOO_MANY, firstLineOf, holdsAmount, repeatedKey, setKey, type Document } from './document';
import { MAX_DEPTH } from './limits';
import { errorAt, type Source, type Span } from './plan-error';

const OPTIONS = { allowTrailingComma: true };

/** An object or list being read, with the key under which it lies and the key now being read in it. */
interface Open {
  value: unknown[] | Record<string, unknown>;
  under?: string;
  key?: string;
}

/** Reads JSON with comments and trailing commas, stopping at the first fault or exceeded limit. */
export function readJson(source: Source, isAmount = holdsAmount): Document {
  const { text } = source;
  const top: unknown[] = [];
  const outer: Open[] = [];
  let open: Open = { value: top };

  const refuse = (message: string, offset: number, length: number) =>
    errorAt(source, message, firstLineOf(text, [offset, offset + length]));
  const add = (value: unknown, offset: number, length: number) => {
    if (!Array.isArray(open.value)) setKey(open.value, open.key ?? '', value);
    else if (open.value.push(value) > MAX_UNITS) throw refuse(TOO_MANY, offset, length);
  };
  const begin = (value: Open['value'], offset: number) => {
    add(value, offset, 1);
    if (outer.push(open) > MAX_DEPTH) throw refuse(TOO_DEEP, offset, 1);
    open = { value, under: open.key };
  };
  const end = () => {
    open = outer.pop() ?? open;
  };

  visit(
    text,
    {
      onObjectBegin: (offset) => begin({}, offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(key, offset, length) {
        if (Object.hasOwn(open.value, key)) throw refuse(repeatedKey(key), offset, length);
        open.key = key;
      },
      onLiteralValue(value: unknown, offset, length) {
        const isName = typeof value === 'number' && !isAmount(open.key, open.under);
        const typed = isName ? text.slice(offset, offset + length) : undefined;
        add(isName && typed !== String(value) ? typed : value, offset, length);
      },
      onError(code, offset, length) {
        const name = printParseErrorCode(code);
        const written = text.trimEnd().length;
        if (offset >= written || (offset + length >= written && name.startsWith('UnexpectedEnd'))) {
          throw refuse('The file ends before its JSON is complete. It may have been cut off.', written, 0);
        }
        throw refuse(syntaxProblem(name, text.slice(offset, offset + length)), offset, length);
      },
    },
    OPTIONS,
  );

  let tree: Node | undefined;
  return {
    ...source,
    value: top[0],
    locate(path, inKey) {
      let node = (tree ??= parseTree(text, [], OPTIONS));
      for (const key of path) {
        const child = node && findNodeAtLocation(node, [key]);
        if (!child) break;
        node = child;
      }
      if (inKey && node?.parent?.type === 'property') node = node.parent.children?.[0];
      return node ? firstLineOf(text, [node.offset, node.offset + node.length]) : [0, 0];
    },
  };
}

/** Reads the JSON in one part of a file. Blanks in place of what comes before keep every line and column. */
export function readJsonPart({ file, text }: Source, [start, end]: Span): Document {
  const blanks = text.slice(0, start).replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
  return readJson({ file, text: blanks + text.slice(start, end) });
}

function syntaxProblem(name: ReturnType<typeof printParseErrorCode>, token: string): string {
  const found = clip(token, 40);
  switch (name) {
    case 'CommaExpected':
      return `A comma or a closing bracket is missing before ${found}.`;
    case 'ColonExpected':
      return `A colon is missing before ${found}.`;
    case 'PropertyNameExpected':
      return `A key in double quotes should come here, not ${found}.`;
    case 'ValueExpected':
      return `A value is missing before ${found}.`;
    case 'EndOfFileExpected':
      return `The JSON has already ended before ${found}. Check the brackets above.`;
    case 'UnexpectedEndOfString':
      return 'This text has no closing quote on its line. Write a line break as \\n.';
    case 'InvalidEscapeCharacter':
    case 'InvalidUnicode':
      return `${found} has a backslash that JSON does not allow. Write \\\\, or / in a path.`;
    case 'InvalidCharacter':
      return `${found} holds a tab or another control character. Write a tab as \\t.`;
    default:
      return `${found} is not JSON. Keys and text need straight double quotes.`;
  }
}
