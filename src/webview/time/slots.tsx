import { useState } from 'preact/hooks';
import { printable } from '../../view/escape';
import { attemptLook, costText, duration, roleLabel } from '../../view/labels';
import { attemptCost, barsOf, ticksOf, timeScale, timeText, type Bar, type TimeScale } from '../../view/timeline';
import type { AttemptSummary } from '../../view/unit-detail';
import { Section } from '../parts/blocks';
import { Tool } from '../parts/buttons';
import { LookIcon } from '../parts/icon';
import { usePanel } from '../state';

/** More bars than this would each be too thin to point at. */
const PAGE = 120;

const keyOf = ({ attempt, from }: Bar) => `${attempt.id} ${from}`;
const percent = (share: number) => `${share * 100}%`;

/** One row for each slot, with a bar for each stretch of work on an attempt. */
export function Slots({ attempts, now, selected }: { attempts: AttemptSummary[]; now: number; selected?: string }) {
  const [chosenEnd, setEnd] = useState<number>();
  const [focused, setFocused] = useState<string>();
  const end = chosenEnd ?? attempts.length;
  const start = Math.max(0, end - PAGE);
  const shown = attempts.slice(start, end).flatMap((attempt) => barsOf(attempt, now));
  const scale = timeScale(shown);
  const ticks = ticksOf(scale.ms);
  const slots = [...new Set(shown.map(({ slot }) => slot))].sort((a, b) => a - b);
  const stop =
    shown.find((bar) => keyOf(bar) === focused) ?? shown.find((bar) => bar.attempt.task === selected) ?? shown[0];

  const pager = attempts.length > PAGE && (
    <span class="actions muted">
      <Tool
        icon="chevron-left"
        label="Earlier Attempts"
        disabled={start === 0}
        onClick={() => setEnd(Math.max(start, PAGE))}
      />
      {`${start + 1} to ${end} of ${attempts.length}`}
      <Tool
        icon="chevron-right"
        label="Later Attempts"
        disabled={chosenEnd === undefined}
        onClick={() => setEnd(end + PAGE < attempts.length ? end + PAGE : undefined)}
      />
    </span>
  );
  return (
    <Section title="Attempts by slot" aside={pager}>
      <div class="slots" role="toolbar" aria-label="Attempts" onKeyDown={moveFocus}>
        <div class="time-grid" aria-hidden="true">
          {ticks.map(({ at, label }) => (
            <span key={label} class="tick" style={{ left: percent(at) }}>
              {at < 0.93 && label}
            </span>
          ))}
          {scale.cuts.map(({ at, ms }, index) => (
            <span key={index} class="cut" style={{ left: percent(at) }} title={`Nothing ran for ${duration(ms)}`} />
          ))}
        </div>
        {slots.map((slot) => (
          <div key={slot} class="slot" role="group" aria-label={`Slot ${slot + 1}`}>
            <span class="muted">Slot {slot + 1}</span>
            <div class="track">
              {shown
                .filter((bar) => bar.slot === slot)
                .map((bar) => (
                  <AttemptBar
                    key={keyOf(bar)}
                    bar={bar}
                    scale={scale}
                    now={now}
                    isStop={bar === stop}
                    isSelected={bar.attempt.task === selected}
                    onFocus={() => setFocused(keyOf(bar))}
                  />
                ))}
            </div>
          </div>
        ))}
      </div>
      <p class="legend muted">
        <span>
          <span class="swatch" data-tone="settled" /> agent at work
        </span>
        <span>
          <span class="swatch checking" data-tone="settled" /> Baton preparing, proving and landing
        </span>
        {scale.cuts.length > 0 && (
          <span>
            <span class="swatch cut" /> waiting left out
          </span>
        )}
      </p>
    </Section>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const bars = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('.bar')];
  const index = bars.indexOf(event.target as HTMLElement);
  const next = {
    ArrowLeft: index - 1,
    ArrowUp: index - 1,
    ArrowRight: index + 1,
    ArrowDown: index + 1,
    Home: 0,
    End: bars.length - 1,
  }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  bars[next]?.focus();
}

interface BarProps {
  bar: Bar;
  scale: TimeScale;
  now: number;
  isStop: boolean;
  isSelected: boolean;
  onFocus: () => void;
}

function AttemptBar({ bar, scale, now, isStop, isSelected, onFocus }: BarProps) {
  const { go } = usePanel();
  const { attempt } = bar;
  const { task, number, is_job, role, host, reason } = attempt;
  const look = attemptLook(attempt);
  const [from, to] = [scale.at(bar.from), scale.at(bar.to)];
  const shareOfBar = (ms: number) => percent(ms / Math.max(bar.to - bar.from, 1));
  const cost = costText(attemptCost(attempt, now));
  const name = printable([task, `attempt ${number}`, look.label, roleLabel(role), host, cost].join(', '));
  return (
    <button
      class="bar"
      style={{ left: percent(from), width: percent(to - from) }}
      data-tone={look.tone}
      tabIndex={isStop ? 0 : -1}
      aria-label={name}
      aria-current={isSelected}
      aria-disabled={is_job}
      title={[name, timeText(attempt, now), reason && printable(reason)].filter(Boolean).join('\n')}
      onFocus={onFocus}
      onClick={() => is_job || go({ page: 'unit', unit: task, attempt: number })}
    >
      {bar.spans
        .filter(({ kind }) => kind === 'baton')
        .map((span, index) => (
          <span
            key={index}
            class="checking"
            style={{ left: shareOfBar(span.from - bar.from), width: shareOfBar(span.to - span.from) }}
          />
        ))}
      <LookIcon look={look} />
      <span class="bar-name">{task}</span>
    </button>
  );
}
