import { count } from '../../view/words';
import { Tool } from '../parts/buttons';
import type { Navigation } from './use-navigation';
import type { Shaping } from './use-shape';

export function ViewTools({ shaping, navigation }: { shaping: Shaping; navigation: Navigation }) {
  const { framed, withImplied } = shaping;
  const { tree, outline, isOpen } = shaping.shape;
  const anyOpen = tree.items.some((item) => typeof item !== 'string' && isOpen(item));
  const hasFrames = [...tree.folds.values()].some(({ kind }) => kind !== 'parallel' && kind !== 'part');
  const reshape = (changes: Parameters<Shaping['change']>[0]) => () => {
    navigation.startAfresh();
    shaping.change(changes);
  };
  return (
    <div class="graph-tools" role="group" aria-label="View">
      {outline.implied > 0 && (
        <Tool
          icon="git-compare"
          label={`Show ${count(outline.implied, 'Implied Edge')}`}
          pressed={withImplied}
          onClick={reshape({ withImplied: !withImplied })}
        />
      )}
      {(hasFrames || !framed) && (
        <Tool icon="group-by-ref-type" label="Group Units" pressed={framed} onClick={reshape({ framed: !framed })} />
      )}
      {tree.folds.size > 0 && (
        <Tool
          icon={anyOpen ? 'collapse-all' : 'expand-all'}
          label={anyOpen ? 'Fold All' : 'Unfold All'}
          onClick={reshape({ open: !anyOpen, except: [] })}
        />
      )}
      <Tool icon="zoom-out" label="Zoom Out" onClick={navigation.zoomOut} />
      <Tool icon="zoom-in" label="Zoom In" onClick={navigation.zoomIn} />
      <Tool icon="screen-full" label="Fit to View" onClick={navigation.fit} />
    </div>
  );
}
