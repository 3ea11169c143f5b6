import * as vscode from 'vscode';
import type { Look, Tone } from '../../view/labels';
import type { TargetCommand } from '../model/available';
import type { Target } from '../panel/panel-host';
import { dotted, inert, inertLine } from '../text';

/** A row of the tree as plain data, so that two states of it can be compared. Its text is escaped when it is drawn. */
export interface Row {
  /** Unique among its siblings, and the same for as long as the row lasts. */
  key: string;
  label: string;
  /** Status and progress, which must stay in sight. They follow a short label, and come before a long one. */
  standing?: string;
  description?: string;
  tooltip?: string;
  look?: Pick<Look, 'icon'> & { tone?: Tone };
  target?: Target;
  /** Its context menu, and those of the commands that are buttons on the row. */
  menu?: TargetCommand[];
  buttons?: TargetCommand[];
  /** What a click or Enter does. */
  opens?: { command: string; arguments: unknown[] };
  check?: { item: number; ticked: boolean };
  expanded?: boolean;
  children?: () => Row[] | Promise<Row[]>;
  /** Whether that unit's row is somewhere below. */
  holds?: (target: Target) => boolean;
}

const COLOURS: Record<Tone, string> = {
  proved: 'testing.iconPassed',
  settled: 'icon.foreground',
  active: 'progressBar.background',
  ready: 'charts.blue',
  attention: 'list.warningForeground',
  failed: 'list.errorForeground',
  quiet: 'descriptionForeground',
};

/** At the side bar's usual width, a longer label leaves no room after it. VS Code does not tell the real width. */
const LONGEST_SHORT_LABEL = 20;

export function treeItem(row: Row, id: string, expanded: boolean): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  const label = inertLine(row.label);
  const description = inertLine(dotted(row.standing, row.description));
  const shown =
    row.standing && label.length > LONGEST_SHORT_LABEL
      ? { label: dotted(row.standing, label), description: row.description && inertLine(row.description) }
      : { label, description };
  const { icon, tone } = row.look ?? {};
  return {
    id,
    ...shown,
    tooltip: inert(row.tooltip ?? [row.label, row.standing, row.description].filter(Boolean).join('\n')),
    accessibilityInformation: { label: [label, description].filter(Boolean).join(', ') },
    iconPath:
      icon && new vscode.ThemeIcon(icon === 'sync' ? 'sync~spin' : icon, tone && new vscode.ThemeColor(COLOURS[tone])),
    // The menus in package.json match these words.
    contextValue: [...(row.menu ?? []), ...(row.buttons ?? []).map((name) => `button_${name}`)].join(' '),
    command: row.opens && { title: 'Open', ...row.opens },
    checkboxState: row.check && (row.check.ticked ? Checked : Unchecked),
    collapsibleState: row.children ? (expanded ? Expanded : Collapsed) : None,
  };
}

const PAGE = 100;

/** A row for each item or, where they are many, pages whose rows are made only when they are opened. */
export function paged<Item>(
  items: readonly Item[],
  rowOf: (item: Item, index: number) => Row,
  summarise: (page: Item[]) => Partial<Row> = () => ({}),
): Row[] {
  if (items.length <= 1.5 * PAGE) return items.map(rowOf);
  return Array.from({ length: Math.ceil(items.length / PAGE) }, (_, number) => {
    const start = number * PAGE;
    const page = items.slice(start, start + PAGE);
    return {
      key: `page ${number}`,
      label: `${start + 1}–${start + page.length}`,
      look: { icon: 'list-flat' },
      ...summarise(page),
      children: () => page.map((item, index) => rowOf(item, start + index)),
    };
  });
}
