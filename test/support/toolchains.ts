import { findToolchains } from '../../scripts/toolchains/find.mjs';

export { findSandboxTools } from '../../scripts/toolchains/find.mjs';

let found;

/** Variables under which `go`, `cargo`, `python3`, `pytest`, `ruff`, `mypy` and `poetry` run, also in a private home. */
export function toolchainEnv() {
  return (found ??= findToolchains());
}
