import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { printable } from '../../view/escape';
import { useKept } from '../bridge';
import { Icon } from './icon';

interface SectionProps {
  title: string;
  /** Set beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, aside, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <div class="section-head">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

const NOTICE_TONES = { error: 'failed', warning: 'attention', info: 'active' };

export function Notice({ kind, text }: { kind: keyof typeof NOTICE_TONES; text: string }) {
  return (
    <p class="notice" data-tone={NOTICE_TONES[kind]} role={kind === 'error' ? 'alert' : undefined}>
      <Icon name={kind} />
      <span>{printable(text)}</span>
    </p>
  );
}

/** Labelled values. One with nothing to show is left out. */
export function Facts({ rows }: { rows: [label: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{typeof value === 'string' ? printable(value) : value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Empty({ icon, title, children }: { icon: string; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} spin={icon === 'loading'} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** VS Code's thin moving line. It appears only if the wait is long enough to notice. */
export const Busy = () => <div class="busy" role="progressbar" aria-label="Loading" />;

/** The start of a long list, and a button for more of it. How much is shown is kept under its `name`. */
export function useFirst<Item>(name: string, items: readonly Item[], step = 100): [Item[], ComponentChildren] {
  const [most, setMost] = useKept(`shown of ${name}`, step);
  const left = items.length - most;
  const more = left > 0 && (
    <button class="link more" onClick={() => setMost(most * 3)}>
      Show more ({left.toLocaleString('en-US')} left)
    </button>
  );
  return [items.slice(0, most), more];
}
