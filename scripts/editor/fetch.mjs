// Finds or installs the editor and the browser that the tests drive, and says which they are.
import { findBrowser } from './find-browser.mjs';
import { findEditor } from './find-editor.mjs';

try {
  console.log(`Editor: ${(await findEditor()).cli.at(-1)}`);
  console.log(`Browser: ${findBrowser()}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
