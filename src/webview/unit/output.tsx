import { useLayoutEffect, useRef } from 'preact/hooks';
import { printable } from '../../view/escape';

/** Text from a program. With `follow` it keeps to its end, unless the reader has scrolled away from there. */
export function Output({ label, text, follow }: { label: string; text: string; follow?: boolean }) {
  const element = useRef<HTMLPreElement>(null);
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
      }}
    >
      {printable(text.trimEnd())}
    </pre>
  );
}
