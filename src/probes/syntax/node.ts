/** A range of a text, in UTF-16 code units. */
export interface Span {
  start: number;
  end: number;
}

/** A node of a syntax tree, copied out of the parser so that nobody has to free it. */
export class SyntaxNode implements Span {
  readonly children: SyntaxNode[] = [];

  constructor(
    /** The text of the whole file. */
    readonly file: string,
    readonly type: string,
    readonly start: number,
    readonly end: number,
    /** The line that it starts on, from 1. */
    readonly line: number,
    /** False for punctuation and keywords. */
    readonly isNamed: boolean,
    /** The name that its parent has for it, such as `condition`. */
    readonly role: string | null,
    readonly parent?: SyntaxNode,
  ) {}

  get text(): string {
    return this.file.slice(this.start, this.end);
  }

  get isComment(): boolean {
    return this.type.endsWith('comment');
  }

  /** Its children without punctuation, keywords and comments. */
  get parts(): SyntaxNode[] {
    return this.children.filter((child) => child.isNamed && !child.isComment);
  }

  /** What stands before it on its line. */
  get lead(): string {
    return this.file.slice(this.file.lastIndexOf('\n', this.start) + 1, this.start);
  }

  child(role: string): SyntaxNode | undefined {
    return this.children.find((child) => child.role === role);
  }

  /** Itself, then its parent, and so on. */
  *upward(): Generator<SyntaxNode> {
    yield this;
    for (let node = this.parent; node; node = node.parent) yield node;
  }

  closest(matches: (node: SyntaxNode) => boolean): SyntaxNode | undefined {
    for (const node of this.upward()) if (matches(node)) return node;
    return undefined;
  }
}

export const contains = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end;

/** Like `closest` for many nodes of one tree, without climbing past any node twice. */
export function closestFinder(matches: (node: SyntaxNode) => boolean) {
  const known = new Map<SyntaxNode, SyntaxNode | undefined>();
  return (start: SyntaxNode): SyntaxNode | undefined => {
    const climbed: SyntaxNode[] = [];
    let node: SyntaxNode | undefined = start;
    for (; node && !known.has(node) && !matches(node); node = node.parent) climbed.push(node);
    const found = node && known.has(node) ? known.get(node) : node;
    for (const each of climbed) known.set(each, found);
    return found;
  };
}
