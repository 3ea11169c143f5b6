import { cartOf } from './cart.js';
import { search } from './catalogue.js';
import { checkout } from './checkout.js';
import { ShopError } from './errors.js';
import { matches, snapshot } from './searches/matches.js';
import { openStore } from './searches/store.js';

const store = openStore(process.env.SHOP_DATA ?? 'data');

const price = (cents) => `$${(cents / 100).toFixed(2)}`;
const productLine = ({ id, name, cents, isNew = true }) => `${id}: ${name}, ${price(cents)}${isNew ? ' (new)' : ''}`;

const commands = {
  search: (...words) => search(words.join(' ')).map(productLine),
  buy: (...ids) => [`Total: ${price(checkout(cartOf(ids)).total)}`],

  save(shopper, name, ...words) {
    if (words.length === 0) throw new ShopError('Usage: save SHOPPER NAME WORDS');
    store.save({ shopper, name, ...snapshot(words.join(' ')) });
    return [`Saved "${name}".`];
  },

  saved: (shopper) => store.list(shopper).map(({ name, query }) => `${name}: ${query}`),

  rerun(shopper, name) {
    const saved = store.list(shopper).find((entry) => entry.name === name);
    if (!saved) throw new ShopError(`There is no saved search "${name}".`);
    return matches(saved).map(productLine);
  },
};

const [command, ...args] = process.argv.slice(2);
try {
  if (!Object.hasOwn(commands, command)) throw new ShopError(`Commands: ${Object.keys(commands).join(', ')}`);
  for (const line of commands[command](...args)) console.log(line);
} catch (error) {
  if (!(error instanceof ShopError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
