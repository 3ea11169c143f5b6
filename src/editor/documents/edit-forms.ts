// An Edit or Split form may stay open while its unit changes. Beside each lies the text that it started with, which
// tells the user's changes from the unit's.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { parse } from 'jsonc-parser';
import { isRecord } from '../../formats/document';
import { readText } from '../../store/files';
import type { Store } from '../../store/store';
import { Refusal } from '../../workflow/errors';
import { planKeys, type UnitSpec } from '../../workflow/plan';
import { listed } from '../../workflow/words';
import type { Workflows } from '../model/workflows';
import { formOf, formText, startFileOf, writeForm } from './unit-forms';

type Keys = Record<string, unknown>;

export const editText = (spec: UnitSpec) => formText(`Editing ${spec.unit}.`, planKeys(spec));

export function splitText({ unit, goal, acceptance, scope, proof }: UnitSpec): string {
  const parts = [1, 2].map((part) => ({ unit: `${unit}-${part}`, goal, acceptance, scope, proof }));
  return formText(`The parts of ${unit}. Each criterion must stay with some part.`, parts);
}

const TEXTS = { edit: editText, split: splitText };

/** The keys of a form's unit, or of its first part. */
function keysIn(text: string): Keys {
  // Through JSON again, since the parser's objects have no prototype and would equal no others.
  const value: unknown = JSON.parse(JSON.stringify(parse(text) ?? {}));
  const [first]: unknown[] = [value].flat();
  return isRecord(first) ? first : {};
}

const differ = (a: Keys, b: Keys) => (key: string) => !isDeepStrictEqual(a[key], b[key]);

function changedMeanwhile(unit: string, keys: string[], now: Keys): Refusal {
  const values = keys.map((key) => `${key} is now ${JSON.stringify(now[key]) ?? 'unset'}`);
  return new Refusal(`${unit} has changed since you opened it: ${listed(values)}. Save again to use your version.`);
}

/** Keeps each open form in which nothing has been typed as its unit is now. */
export function followUnits(store: Store, workflows: Workflows): vscode.Disposable {
  const renew = (document: vscode.TextDocument) => {
    const form = formOf(store, document.uri);
    if (!form || form.kind === 'add' || document.isDirty) return;
    const spec = workflows.find(form.id)?.state.units.get(form.unit)?.spec;
    if (!spec) return;
    const { fsPath } = document.uri;
    const text = readText(fsPath);
    const current = TEXTS[form.kind](spec);
    if (text === readText(startFileOf(fsPath)) && text !== current) writeForm(fsPath, current);
  };
  return vscode.Disposable.from(
    workflows.onDidChange(() => vscode.workspace.textDocuments.forEach(renew)),
    vscode.workspace.onDidOpenTextDocument(renew),
  );
}

/** The unit as it is now, with the keys that the user changed. One that both changed is refused the first time. */
export function withEdits(spec: UnitSpec, file: string, typed: Keys): Keys {
  const now = keysIn(editText(spec));
  const start = keysIn(readText(startFileOf(file)) ?? editText(spec));
  const form = keysIn(JSON.stringify(typed));
  const edited = Object.keys({ ...start, ...form }).filter(differ(start, form));
  const clashes = edited.filter(differ(start, now)).filter(differ(form, now));
  const taken = (source: Keys, keys: string[]) => Object.fromEntries(keys.map((key) => [key, source[key]]));
  if (clashes.length === 0) return keysIn(JSON.stringify({ ...now, ...taken(form, edited) }));

  fs.writeFileSync(startFileOf(file), JSON.stringify({ ...start, ...taken(now, clashes) }));
  throw changedMeanwhile(spec.unit, clashes, now);
}

/** Parts that were written for the unit as it used to be are refused the first time. */
export function refuseOutdatedParts(spec: UnitSpec, file: string): void {
  const current = splitText(spec);
  const now = keysIn(current);
  const start = keysIn(readText(startFileOf(file)) ?? current);
  const changed = Object.keys({ ...start, ...now }).filter(differ(start, now));
  if (changed.length === 0) return;
  fs.writeFileSync(startFileOf(file), current);
  throw changedMeanwhile(spec.unit, changed, now);
}
