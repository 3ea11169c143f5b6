import type { Look } from '../../view/labels';

export function Icon({ name, spin }: { name: string; spin?: boolean }) {
  return <span class={`codicon codicon-${name}${spin ? ' spin' : ''}`} aria-hidden="true" />;
}

export function LookIcon({ look }: { look: Look }) {
  return (
    <span class="look-icon" data-tone={look.tone}>
      <Icon name={look.icon} spin={look.icon === 'sync'} />
    </span>
  );
}

/** A status as an icon and in words. Only the icon is coloured, so the words can be read in every theme. */
export function Status({ look, title, badge }: { look: Look; title?: string; badge?: boolean }) {
  return (
    <span class={badge ? 'status badge' : 'status'} data-tone={look.tone} title={title}>
      <LookIcon look={look} />
      {look.label}
    </span>
  );
}
