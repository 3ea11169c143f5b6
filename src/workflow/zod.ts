// Always as a namespace: one `import { z }` would put all of zod's languages, 340 kB, into each bundle.
import * as z from 'zod';

// Import this module before building any schema. Zod otherwise probes for `eval` and reads `navigator`, which the
// webview's content policy and the extension host both report as errors.
z.config({ jitless: true });
