import * as vscode from 'vscode';
import { readJson } from '../../formats/json-document';
import { isRecord } from '../../formats/document';
import { editableUnit, rewritableUnit } from '../../workflow/edits';
import { InputError } from '../../workflow/errors';
import { editText, refuseOutdatedParts, splitText, withEdits } from '../documents/edit-forms';
import { closeForm, formOf, formText, openForm } from '../documents/unit-forms';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { answered } from './ask';
import type { UnitTarget } from './command';

export function editUnit({ engine, workflows }: Services, { id, unit }: UnitTarget): Promise<void> {
  const { spec } = rewritableUnit(workflows.get(id).state, unit);
  return openForm(engine.store, { id, kind: 'edit', unit }, editText(spec));
}

/** From a decision, the new unit follows the one that raised it. */
export function addUnit({ engine }: Services, { id, unit }: Target): Promise<void> {
  const blank = {
    unit: '',
    goal: '',
    acceptance: [''],
    scope: [],
    depends_on: unit ? [unit] : [],
    proof: { positive: '' },
  };
  return openForm(engine.store, { id, kind: 'add', unit: 'unit' }, formText('A new unit, or a list of them.', blank));
}

export function splitByHand({ engine, workflows }: Services, { id, unit }: UnitTarget): Promise<void> {
  const { spec } = editableUnit(workflows.get(id).state, unit);
  return openForm(engine.store, { id, kind: 'split', unit }, splitText(spec));
}

const applying = new WeakSet<vscode.TextDocument>();

/** A form that is refused stays open, to be put right. */
export async function applyForm({ engine, act, workflows }: Services, given: unknown): Promise<void> {
  const uri = given instanceof vscode.Uri ? given : answered(vscode.window.activeTextEditor).document.uri;
  const form = formOf(engine.store, uri);
  if (!form) throw new InputError('This file belongs to no workflow. Use "Baton: Add Unit" or "Baton: Edit Unit".');
  const document = await vscode.workspace.openTextDocument(uri);
  // Closing a form saves it, which asks for it to be applied again.
  if (applying.has(document)) return;

  const { id, kind, unit } = form;
  const { value } = readJson({ file: `${kind}-${unit}`, text: document.getText() });
  applying.add(document);
  try {
    if (kind === 'add') await act('addUnit', { id, units: value });
    else if (kind === 'split') {
      refuseOutdatedParts(editableUnit(workflows.get(id).state, unit).spec, uri.fsPath);
      await act('splitInto', { id, unit, units: value });
    } else if (isRecord(value)) {
      const keys = withEdits(rewritableUnit(workflows.get(id).state, unit).spec, uri.fsPath, value);
      await act('editUnit', { id, unit, keys, whole: true });
    } else throw new InputError('Write one unit here. To make several of it, use "Baton: Split Unit".');
    await closeForm(document);
  } finally {
    applying.delete(document);
  }
}
