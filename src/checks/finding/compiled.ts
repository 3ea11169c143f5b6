import { ownProgram, type Found } from './found';
import type { ProjectFiles } from './project-files';

export function findCargo(files: ProjectFiles): Found {
  if (!files.has('Cargo.toml')) return {};
  const manifest = files.read('Cargo.toml');
  const all = /^\[workspace\]/m.test(manifest) ? ' --workspace' : '';
  const automation = files.read(...files.namesIn('.github/workflows').map((name) => `.github/workflows/${name}`));
  // Most projects do not keep to Clippy, so it is a check only where there is a sign that this one does.
  const usesClippy =
    files.has('clippy.toml', '.clippy.toml') || /lints\.clippy/.test(manifest) || /cargo clippy/.test(automation);
  const strictness = /cargo clippy.*(-D|--deny) ?warnings/.test(automation) ? ' -- -D warnings' : '';
  return { test: `cargo test${all}`, lint: usesClippy ? `cargo clippy${all}${strictness}` : undefined };
}

export function findGo(files: ProjectFiles): Found {
  return files.has('go.mod') ? { test: 'go test ./...', lint: 'go vet ./...' } : {};
}

export function findJava(files: ProjectFiles): Found {
  if (files.has('pom.xml')) return { test: `${files.has('mvnw') ? ownProgram('./mvnw', 'mvnw.cmd') : 'mvn'} -B test` };
  if (!files.has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts', 'gradlew')) return {};
  return { test: `${files.has('gradlew') ? ownProgram('./gradlew', 'gradlew.bat') : 'gradle'} test` };
}
