// What the cards of units and of folds share.
import './cards.css';
import { Icon } from '../parts/icon';
import type { Box } from './geometry';

/** How a card stands to the selection and to the search. */
export type Light = 'selected' | 'before' | 'after' | 'unrelated';

export interface CardProps {
  box: Box;
  light?: Light;
  matches?: boolean;
  critical: boolean;
  /** The one card that Tab stops at. Arrow keys lead to the others. */
  isStop: boolean;
}

const placed = ({ x, y, width, height }: Box) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});

export function cardAttributes(id: string, { box, light, matches, critical, isStop }: CardProps) {
  return {
    style: placed(box),
    tabIndex: isStop ? 0 : -1,
    'data-item': id,
    'data-light': light,
    'data-matches': matches,
    'data-critical': critical || undefined,
  };
}

export const CriticalMark = () => (
  <span class="critical-mark" title="On the critical path">
    <Icon name="flame" />
  </span>
);
