// Finds or installs bubblewrap, and says which it is.
import { findBubblewrap } from './find.mjs';

try {
  console.log(findBubblewrap() ?? 'Lanes cannot be sealed on this platform.');
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
