import assert from 'node:assert/strict';
import fs from 'node:fs';
import { secretMask } from '../../src/process/secrets';
import { scratch, writeFiles } from '../support/scratch';

const RANDOM = 'q7Zp2Lx9Vb4Nc8Rt1Ky6Wd3H';

describe('masking secrets', () => {
  it('masks by name and by shape, from .env files and the environment', () => {
    const repo = scratch({
      '.env': '\uFEFFAPI_KEY=plain-words\r\nexport DB_PASSWORD="two words+$" # note\r\n',
      '.env.local': `DATABASE_URL=postgres://shop:s3cr%40t@db/shop\nHOOK=https://hooks.example/T1/${RANDOM}`,
      'packages/api/.env': 'stripeSecret=from-a-package',
    });
    const mask = secretMask(repo, { GITHUB_TOKEN: 'from-the-shell', VENDOR: `x${RANDOM}` });
    const secrets = ['plain-words', 'two words+$', 'two%20words%2B%24', 's3cr%40t', 's3cr@t', RANDOM, `x${RANDOM}`];
    for (const secret of [...secrets, 'from-a-package', 'from-the-shell'])
      assert.equal(mask(`<${secret}>`), '<[masked]>');
  });

  it('reads headers, .npmrc, .dev.vars, and .env at any depth', () => {
    const repo = scratch({
      '.env': 'AUTH_HEADER=Bearer one-1-one\nOTLP_HEADERS=Authorization=Basic dHdvOnR3bw==,team=shop',
      '.npmrc':
        '//packages.example.test/:_authToken=three-3\n//other.example.test/:_authToken=${TOKEN}\nsave-exact=true',
      '.dev.vars': 'MODEL_KEY=four-4',
      'apps/web/config/deep/.env': 'DB_PASSWORD=five-5',
    });
    assert.equal(
      secretMask(repo, {})('one-1-one dHdvOnR3bw== three-3 four-4 five-5 ${TOKEN} team=shop'),
      `${'[masked] '.repeat(5)}\${TOKEN} team=shop`,
    );
  });

  it("reads the .npmrc in the user's home, also on Windows", () => {
    const home = scratch({ '.npmrc': '//packages.example.test/:_authToken=six-6' });
    for (const name of ['HOME', 'USERPROFILE'])
      assert.equal(secretMask(scratch(), { [name]: home })('six-6'), '[masked]');
  });

  it('masks tokens of a known form from anywhere, and no test’s own password', () => {
    const mask = secretMask(scratch(), {});
    const tail = `${RANDOM}${RANDOM}`;
    const texts = [`ghp_${tail.slice(0, 36)}`, `Authorization: Bearer ${RANDOM}`, `https://ci:${RANDOM}@git.example`];
    for (const text of [...texts, `AWS_SECRET_ACCESS_KEY=${tail.slice(0, 40)}`]) {
      assert.doesNotMatch(mask(`saw ${text} here`), /q7Zp|Wd3H|Nc8R/, text);
    }
    const harmless = 'postgres://app:testing@localhost/shop Bearer test-token, Basic authentication';
    assert.equal(mask(harmless), harmless);
  });

  it('keeps masking a value that has left .env, without storing it', () => {
    const [repo, memory] = [scratch({ '.env': 'API_KEY=the-first-key' }), scratch()];
    secretMask(repo, {}, { memory });
    writeFiles(repo, { '.env': 'API_KEY=the-second-key' });
    assert.equal(
      secretMask(repo, {}, { memory })('the-first-key, the-second-key, the rest'),
      '[masked], [masked], the rest',
    );
    assert.doesNotMatch(fs.readFileSync(`${memory}/secret-traces`, 'utf8'), /first|second/);
  });

  it('masks each line of a key, and a value as JSON spells it', () => {
    const mask = secretMask(
      scratch({ '.env': `SIGNER="-----BEGIN PRIVATE KEY-----\n${RANDOM}\n-----END PRIVATE KEY-----"` }),
      {
        PASSWORD: 'say "open"',
      },
    );
    assert.equal(mask(`  ${RANDOM}`), '  [masked]');
    assert.equal(mask(JSON.stringify('say "open"')), '"[masked]"');
  });

  it('leaves ordinary values, paths and templates alone', () => {
    const values = {
      AUTH_ENABLED: 'true',
      PORT: '3000',
      NODE_ENV: 'development',
      TOKEN_TTL: '86400000',
      SSH_KEY: '/home/me/.ssh/id',
      AUTH_URL: 'https://login.example/start',
      AUTHOR: 'Shop team',
      KEYBOARD: 'dvorak',
      MODEL: 'claude-sonnet-4-5-20250929',
      PWD: '/srv/shop',
    };
    const text = `${Object.values(values).join(' ')} change-me`;
    assert.equal(secretMask(scratch({ '.env.example': 'API_KEY=change-me' }), values)(text), text);
  });

  it('masks an everyday word only where it stands as the password of a URL', () => {
    const mask = secretMask(scratch(), { DATABASE_URL: 'postgres://app:postgres@db/shop' });
    assert.equal(
      mask('postgres://app:postgres@db/shop src/postgres.js'),
      'postgres://app[masked]db/shop src/postgres.js',
    );
  });

  it('masks a plain word only under a name that surely means a secret', () => {
    const env = {
      DB_PASSWORD_PROD: 'swordfish',
      SECRET_KEY_BASE: 'hushhush',
      SESSION_COOKIE: 'session',
      S3_KEY_PREFIX: 'uploads',
    };
    assert.equal(secretMask(scratch(), env)('swordfish hushhush session uploads'), '[masked] [masked] session uploads');
  });

  it('copes with a project that is gone and a very long value', () => {
    const long = RANDOM.repeat(4000);
    assert.match(secretMask(`${scratch()}/gone`, { TOKEN: long })(long), /^(\[masked\])+$/);
  });
});
