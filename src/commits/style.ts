import type { Repository } from './repository';

const RECENT_COMMITS = 50;

/** How a repository's subjects start: `feat(cart): `, `cart: `, a ticket such as `SHOP-12 `, or with the words. */
export type Prefix =
  | { kind: 'conventional'; scopes: string[] }
  | { kind: 'area'; areas: string[] }
  | { kind: 'ticket'; text: string }
  | { kind: 'none' };

export interface MessageStyle {
  prefix: Prefix;
  startsLowerCase: boolean;
  endsWithPeriod: boolean;
}

const CONVENTIONAL = /^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\(([^)]+)\))?!?: /;
const AREA = /^([\w./-]+): /;
const TICKET_ID = /\b[A-Z][A-Z\d]+-\d+\b/;
const TICKET = new RegExp(`^\\[?${TICKET_ID.source}\\]?:? `);
/** Subjects that a tool wrote say nothing of how people write here. */
const AUTOMATIC = /^(v?\d+\.\d+\S*$|Revert "|(fixup|squash|amend)! |Bump \S+ from )/;

export async function styleOfRepository(repository: Repository, branch: string | undefined): Promise<MessageStyle> {
  const log = ['log', `-${RECENT_COMMITS}`, '--no-merges', '--no-show-signature', '--format=%s'];
  const subjects = (await repository.textIfAny(log))?.split('\n') ?? [];
  return styleOf(subjects, branch ?? (await repository.branch()));
}

/** What most of these subjects do. A ticket's id is taken from the branch's name, and never made up. */
export function styleOf(recent: string[], branch = ''): MessageStyle {
  const subjects = recent.filter((subject) => !AUTOMATIC.test(subject));
  const wordings = subjects.map((subject) => subject.replace(TICKET, '').replace(CONVENTIONAL, '').replace(AREA, ''));
  return {
    prefix: prefixOf(subjects, branch),
    startsLowerCase: mostly(wordings, /^\p{Ll}/u),
    endsWithPeriod: mostly(wordings, /\.$/),
  };
}

function prefixOf(subjects: string[], branch: string): Prefix {
  const captured = (pattern: RegExp) => [...new Set(subjects.flatMap((subject) => pattern.exec(subject)?.[1] ?? []))];
  if (mostly(subjects, CONVENTIONAL)) return { kind: 'conventional', scopes: captured(CONVENTIONAL) };
  if (mostly(subjects, TICKET)) {
    const [example = ''] = subjects.flatMap((subject) => TICKET.exec(subject) ?? []);
    const [id] = TICKET_ID.exec(branch.toUpperCase()) ?? [];
    return id ? { kind: 'ticket', text: example.replace(TICKET_ID, id) } : { kind: 'none' };
  }
  return mostly(subjects, AREA) ? { kind: 'area', areas: captured(AREA) } : { kind: 'none' };
}

function mostly(texts: string[], pattern: RegExp): boolean {
  return texts.filter((text) => pattern.test(text)).length > texts.length / 2;
}
