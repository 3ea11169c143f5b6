// Plain units for plans. Tests inside the extension host import these, and cannot load project.ts.

/** A unit that is done once `<id>.txt` exists. */
export function writer(id, more = {}) {
  const proof = { positive: `test -f ${id}.txt` };
  return { unit: id, goal: `Write ${id}`, acceptance: `${id} is written`, scope: [`${id}.txt`], proof, ...more };
}

export function reader(id, more = {}) {
  return { unit: id, goal: `Look into ${id}`, acceptance: `${id} is understood`, ...more };
}
