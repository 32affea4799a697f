// An OpenID provider on loopback, with its own pages for signing in. Arguments: its address, and Referee's callback.
import { createRequire } from 'node:module';

const require = createRequire(new URL('../node/', import.meta.url));
const { default: Provider } = await import(require.resolve('oidc-provider'));
const [address, callback] = process.argv.slice(2);

// Like Okta, it gives the claims about an address only at its userinfo endpoint.
const provider = new Provider(`http://${address}`, {
  clients: [{ client_id: 'referee', client_secret: 'hush', redirect_uris: [callback] }],
  claims: { email: ['email', 'email_verified'], profile: ['name'] },
  findAccount: (_, name) => ({ accountId: name, claims: () => ({ sub: name, name, email: `${name}@shop.example`, email_verified: name !== 'unverified' }) }),
});

// Its pages would fetch a font from elsewhere.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === 'string') context.body = context.body.replace(/@import[^;]*;/, '');
});

const [host, port] = address.split(':');
provider.listen(port, host);
