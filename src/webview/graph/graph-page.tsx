import { PROOF_LOOKS, unitLook } from '../../view/labels';
import type { WorkflowView } from '../../view/workflow-view';
import { Status } from '../parts/icon';

export function GraphPage({ view }: { view: WorkflowView; selected?: string }) {
  return (
    <div class="document rows">
      {view.units.map((unit) => (
        <div
          key={unit.unit}
          role="group"
          aria-label={`${unit.unit}, ${unit.status}`}
          data-unit={unit.unit}
          data-status={unit.status}
          data-proof={unit.proof}
        >
          {unit.unit} <Status look={unitLook(unit)} /> <Status look={PROOF_LOOKS[unit.proof]} />
        </div>
      ))}
    </div>
  );
}
