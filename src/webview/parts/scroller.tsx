import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { keep, recall } from '../bridge';
import { hasLostFocus } from './focus';

/** The props of an element that comes back scrolled as it was left, after another page or a reload. */
export function useKeptScroll<Scrolled extends HTMLElement>(name: string) {
  const key = `scroll ${name}`;
  const ref = useRef<Scrolled>(null);
  useLayoutEffect(() => {
    const top = recall<number>(key);
    if (top !== undefined) ref.current?.scrollTo({ top });
  }, [key]);
  return { ref, onScroll: () => keep(key, ref.current?.scrollTop) };
}

interface ScrollerProps {
  label: string;
  takesFocus?: boolean;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

/** The part of a page that scrolls. */
export function Scroller({ label, takesFocus, ...rest }: ScrollerProps) {
  const scroll = useKeptScroll<HTMLDivElement>(label);
  useLayoutEffect(() => {
    if (takesFocus && hasLostFocus()) scroll.ref.current?.focus();
  }, []);
  return <div {...scroll} class="scroller" tabIndex={0} role="region" aria-label={label} {...rest} />;
}
