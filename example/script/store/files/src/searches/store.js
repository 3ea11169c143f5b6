import fs from 'node:fs';
import path from 'node:path';

/** Saved searches, as a list of `{ shopper, name, query, seen }` in one file of this folder. */
export function openStore(folder) {
  const file = path.join(folder, 'saved-searches.json');
  const readAll = () => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : []);

  return {
    list: (shopper) => readAll().filter((saved) => saved.shopper === shopper),

    /** Replaces the shopper's search of the same name, if there is one. */
    save(entry) {
      const others = readAll().filter(({ shopper, name }) => shopper !== entry.shopper || name !== entry.name);
      fs.mkdirSync(folder, { recursive: true });
      // A crash while writing must not cost the searches that are already saved.
      const draft = `${file}.${process.pid}`;
      fs.writeFileSync(draft, JSON.stringify([...others, entry]));
      fs.renameSync(draft, file);
    },
  };
}
