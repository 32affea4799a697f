module.exports = {
  fullyParallel: true,
  workers: 2,
  reporter: 'dot',
  use: { baseURL: process.env.SITE, storageState: process.env.STATE, trace: 'on', launchOptions: { executablePath: process.env.REFEREE_BROWSER } },
};
