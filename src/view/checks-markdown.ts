import { bullets, fenced, paragraphs } from '../playbook/template';
import { codeSpan } from './authored';
import type { CheckView } from './checks';
import { markdownText, printable } from './escape';

/** Each check with how it stands, then the new failures. */
export function checksMarkdown(checks: CheckView[]): string {
  const item = ({ command, before, verdict, summary, remark }: CheckView) => {
    const hasMended = before === 'fails' && verdict === 'passes';
    const words = [`${summary}${hasMended ? ', and failed before the work' : ''}.`, remark].filter(Boolean).join(' ');
    return `${codeSpan(command)}: ${markdownText(words)}`;
  };
  return paragraphs(
    bullets(checks.map(item)),
    ...checks.map(({ failures }) => failures && fenced(printable(failures))),
  );
}
