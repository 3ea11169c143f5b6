import { useLayoutEffect, useRef } from 'preact/hooks';
import { printable } from '../../view/escape';
import { useKeptScroll } from '../parts/scroller';

/** Text from a program. With `follow` it keeps to its end, unless the reader has scrolled away from there. */
export function Output({ label, text, follow }: { label: string; text: string; follow?: boolean }) {
  // A page has several outputs under one label, and their lengths tell them apart. A followed one opens at its end.
  const scroll = useKeptScroll<HTMLPreElement>(follow ? 'followed' : `${label} ${text.length}`);
  const element = scroll.ref;
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (follow && atEnd.current) element.current?.scrollTo({ top: element.current.scrollHeight });
  }, [text]);
  return (
    <pre
      ref={element}
      class="output"
      role="group"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        atEnd.current = scrollHeight - scrollTop - clientHeight < 8;
        scroll.onScroll();
      }}
    >
      {printable(text.trimEnd())}
    </pre>
  );
}
