import type { ComponentChildren } from 'preact';
import { printable } from '../../view/escape';
import type { Deed } from '../../view/messages';
import { OFFERS } from '../../view/offers';
import { send } from '../bridge';
import { usePanel } from '../state';
import { Icon } from './icon';

const DEEDS: Record<Deed, { label: string; icon: string }> = {
  ...OFFERS,
  stop: { label: 'Stop', icon: 'debug-stop' },
  report: { label: 'Export Report', icon: 'export' },
  read_report: { label: 'Show Report', icon: 'book' },
};

/** These only show something, so an untrusted workspace has them too. */
const VIEWING = new Set<Deed>(['diff', 'log', 'report', 'read_report']);

interface ToolProps {
  icon: string;
  label: string;
  onClick: () => void;
  pressed?: boolean;
  disabled?: boolean;
  tabIndex?: number;
}

/** An icon button, as in VS Code's toolbars. */
export function Tool({ icon, label, pressed, ...rest }: ToolProps) {
  return (
    <button class="tool" title={label} aria-label={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface OffersProps {
  offers: readonly Deed[];
  unit?: string;
  decision?: string;
  /** `tools` are icons alone; with `primary`, the first button stands out unless it only shows something. */
  look?: 'tools' | 'primary';
  most?: number;
}

export function Offers({ offers, unit, decision, look, most }: OffersProps) {
  const { id, trusted } = usePanel();
  const buttons = offers
    .filter((offer) => trusted || VIEWING.has(offer))
    .slice(0, most)
    .map((offer, index) => {
      const { label, icon } = DEEDS[offer];
      const perform = () => send({ type: 'perform', offer, id, unit, decision });
      if (look === 'tools') return <Tool key={offer} icon={icon} label={label} onClick={perform} />;
      const isPrimary = look === 'primary' && index === 0 && !VIEWING.has(offer);
      return (
        <button key={offer} class={isPrimary ? 'button primary' : 'button'} onClick={perform}>
          <Icon name={icon} />
          {label}
        </button>
      );
    });
  return <>{buttons}</>;
}

export function UnitLink({ unit, children }: { unit: string; children?: ComponentChildren }) {
  const { go } = usePanel();
  return (
    <button class="link" onClick={() => go({ page: 'unit', unit })}>
      {children ?? unit}
    </button>
  );
}

export function FileLink({ path, line }: { path: string; line?: number }) {
  const { id } = usePanel();
  return (
    <button class="link path" onClick={() => send({ type: 'open', id, path, line })}>
      {printable(line === undefined ? path : `${path}:${line}`)}
    </button>
  );
}
