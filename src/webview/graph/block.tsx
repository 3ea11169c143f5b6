import type { Look, Tone } from '../../view/labels';
import type { Light } from './card';
import type { Box } from './geometry';

/** Corners in tenths of a card, as x,y pairs. No icon can be read at this size, so the outline tells the status. */
const OUTLINES: Record<Tone, string> = {
  proved: '0,6 2,3 4,6 8,0 10,2 4,10',
  settled: '0,0 10,0 10,10 0,10',
  active: '0,0 7,0 10,5 7,10 0,10 3,5',
  ready: '1,0 10,5 1,10',
  attention: '5,0 10,10 0,10',
  failed: '0,0 3,0 5,3 7,0 10,0 6.5,5 10,10 7,10 5,7 3,10 0,10 3.5,5',
  quiet: '0,3.5 10,3.5 10,6.5 0,6.5',
};

interface BlockProps {
  id: string;
  name: string;
  box: Box;
  look: Look;
  light?: Light;
  matches?: boolean;
  /** Its card lies over it, to take the focus and the clicks. */
  isStop: boolean;
}

/** A card from so far away that it is only a shape. */
export function Block({ id, name, box, look, light, matches, isStop }: BlockProps) {
  return (
    <polygon
      class="block"
      points={OUTLINES[look.tone]}
      transform={`translate(${box.x} ${box.y}) scale(${box.width / 10} ${box.height / 10})`}
      data-item={isStop ? undefined : id}
      data-tone={look.tone}
      data-light={light}
      data-matches={matches}
    >
      <title>{`${name}: ${look.label}`}</title>
    </polygon>
  );
}
