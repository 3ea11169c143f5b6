import { cartOf } from './cart.js';
import { search } from './catalogue.js';
import { checkout } from './checkout.js';
import { ShopError } from './errors.js';

const price = (cents) => `$${(cents / 100).toFixed(2)}`;
const productLine = ({ id, name, cents }) => `${id}: ${name}, ${price(cents)}`;

const commands = {
  search: (...words) => search(words.join(' ')).map(productLine),
  buy: (...ids) => [`Total: ${price(checkout(cartOf(ids)).total)}`],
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
